import { useTranslations } from 'next-intl';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { isGateError } from '@/lib/core/errors';

export function DecisionError({ error }: { error: unknown }) {
  const t = useTranslations('card');
  if (!error) return null;
  if (!isGateError(error) || error.code !== 'approval_closed') return <ErrorState error={error} />;
  const { approval_status, closed_by } = error.details;
  return (
    <Notice tone="warn" role="alert">
      {t('tooLate', { status: String(approval_status), by: String(closed_by) })}
    </Notice>
  );
}
