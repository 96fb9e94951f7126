'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { lookAgainAction } from '@/app/(console)/(operations)/operations/actions';
import { TargetDiff } from '@/components/review/card/target-diff';
import { ResolveUnknown } from '@/components/runs/timeline/resolve-unknown';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { useSend } from '@/components/ui/use-send';
import type { OperationDetail } from '@/lib/views/operations/types';
import { unwrap } from '@/lib/web/client';

export function UnknownPart({ operation, allowed }: { operation: OperationDetail; allowed: boolean }) {
  const t = useTranslations('operations');
  const router = useRouter();
  const { run_id, operation_id, in_flight_until, attempts, next_attempt_at, target_since } = operation;
  const look = useSend({
    mutationFn: () => unwrap(lookAgainAction(operation_id)),
    onSuccess: () => router.refresh(),
  });
  return (
    <>
      <ResolveUnknown
        runId={run_id}
        operation_id={operation_id}
        inFlightUntil={in_flight_until}
        allowed={allowed}
      />
      <div className="flex flex-wrap items-center gap-3">
        <p className="flex-1 basis-56">{t(next_attempt_at ? 'trying' : 'yours', { attempts })}</p>
        <Button
          size="sm"
          busy={look.isPending}
          disabledReason={!allowed ? t('needsRole') : operation.looked_enough ? t('lookedEnough') : undefined}
          onClick={() => look.mutate()}
        >
          {t('lookAgain')}
        </Button>
      </div>
      {look.error && <ErrorState error={look.error} />}
      {target_since && target_since.diff.added + target_since.diff.removed > 0 && (
        <>
          <p>{t('targetSince')}</p>
          <TargetDiff change={target_since} />
        </>
      )}
    </>
  );
}
