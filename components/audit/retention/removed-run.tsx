import { Archive } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { buttonStyle } from '@/components/ui/button-style';
import { EmptyState } from '@/components/ui/empty-state';
import { Time } from '@/components/ui/time';

export function RemovedRun({ runId, removedAt }: { runId: string; removedAt?: string }) {
  const t = useTranslations('retention.removed');
  const back = (
    <Link href="/runs" className={buttonStyle()}>
      {t('back')}
    </Link>
  );
  return (
    <EmptyState icon={Archive} heading="h1" title={t('title')} action={back}>
      <p className="wrap-anywhere">{t('body', { run: runId })}</p>
      {removedAt && <Time value={removedAt} />}
    </EmptyState>
  );
}
