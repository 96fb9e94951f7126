import { Lock, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { buttonStyle } from '@/components/ui/button-style';
import { EmptyState } from '@/components/ui/empty-state';

const ICONS = { notFound: SearchX, forbidden: Lock };

export function DeadEnd({ kind }: { kind: keyof typeof ICONS }) {
  const t = useTranslations('shell');
  const home = (
    <Link href="/" className={buttonStyle()}>
      {t('home')}
    </Link>
  );
  return (
    <EmptyState icon={ICONS[kind]} heading="h1" title={t(`${kind}.title`)} action={home}>
      {t(`${kind}.body`)}
    </EmptyState>
  );
}
