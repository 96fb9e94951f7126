'use client';

import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { rollBackAction } from '@/app/(console)/(operations)/operations/actions';
import { TargetDiff } from '@/components/review/card/target-diff';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { StatusBadge } from '@/components/ui/status-badge';
import { OPEN_STATUSES } from '@/lib/domain/run/state';
import type { OperationDetail } from '@/lib/views/operations/types';
import { approvalLink, runLink } from '@/lib/web/links';

export function RollbackPart({ operation, allowed }: { operation: OperationDetail; allowed: boolean }) {
  const t = useTranslations('operations.rollback');
  const words = useTranslations('operations');
  const rows = useTranslations('card.rows');
  const codes = useTranslations('common.callCodes');
  const {
    operation_id,
    status,
    rollback,
    rollback_call: call,
    rollback_run_id,
    moved,
    no_rollback,
  } = operation;
  const standing = call && (call.status === 'succeeded' || OPEN_STATUSES.includes(call.status));
  const disabledReason = !allowed
    ? words('needsRole')
    : !rollback?.tool
      ? t('byHand')
      : status === 'succeeded'
        ? rollback.version_unknown && t('versionUnknown')
        : t('onlySucceeded');

  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        <p className="flex-1 basis-56 wrap-anywhere">
          {no_rollback && `${rows('lasting')} ${rows(`noRollback.${no_rollback}`)} `}
          {rollback?.method
            ? [t('method', { method: rollback.method.replaceAll('_', ' ') }), rollback.cost].join(' ')
            : !no_rollback && t(rollback ? 'byRows' : 'none')}
        </p>
        {rollback && !standing && (
          <ActionDialog
            size="sm"
            label={t(call ? 'again' : 'action')}
            description={t(rollback.conditional ? 'how' : 'howUnchecked', { tool: rollback.tool ?? '' })}
            submit={t('submit')}
            disabledReason={disabledReason}
            given={{ operation_id, again: call && 'true' }}
            action={rollBackAction}
          >
            <Field label={t('reason')}>
              <Textarea name="reason" required />
            </Field>
          </ActionDialog>
        )}
      </div>
      {call && rollback_run_id && (
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <StatusBadge status={call.status} />
          {call.code && codes(call.code)}
          <Link
            href={
              call.status === 'pending' && call.approval_id
                ? approvalLink(call.approval_id)
                : runLink(rollback_run_id)
            }
            prefetch={false}
            className="link"
          >
            {t(call.status === 'pending' ? 'decide' : 'run')}
          </Link>
        </p>
      )}
      {moved && !standing && (
        <>
          <Notice tone="danger">{t('moved')}</Notice>
          <TargetDiff change={moved} />
        </>
      )}
    </>
  );
}
