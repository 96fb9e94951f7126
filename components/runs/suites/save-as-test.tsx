import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { buttonStyle } from '@/components/ui/button-style';
import { testLink } from '@/lib/web/links';

export function SaveAsTest({ runId, asButton }: { runId: string; asButton?: boolean }) {
  const t = useTranslations('suites');
  return (
    <Link
      href={testLink(runId)}
      prefetch={false}
      className={asButton ? buttonStyle({ size: 'sm' }) : 'link w-fit'}
    >
      {t('save')}
    </Link>
  );
}
