import { useQueryClient } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { askAgainAction } from '@/app/(console)/(review)/approvals/actions';
import { SaveAsTest } from '@/components/runs/suites/save-as-test';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import { useSend } from '@/components/ui/use-send';
import type { Card, Progress } from '@/lib/views/review/types';
import { unwrap } from '@/lib/web/client';
import { refreshInbox } from './queries';
import type { Decided } from './use-decide';
import { VoteRight } from './vote-right';

export interface CardViewProps {
  card: Card;
  progress: Progress;
  onDecided(decided: Decided): void;
  /** Shows another request in this one's place. */
  onOpen(approvalId: string): void;
  /** The way onward, for when there is nothing here to decide. */
  next?: ReactNode;
}

/** The votes so far, and once the request has closed, what became of the call. */
export function Outcome({ card, progress }: { card: Card; progress: Progress }) {
  const t = useTranslations('card.outcome');
  const codes = useTranslations('common.callCodes');
  const { status, call_status, code, reason, votes, grant, gave_until } = progress;
  // The reason is written for the agent. It is shown where it can hold a detail that the code's sentence lacks.
  const explained = status === 'approved' && code !== 'target_changed' && reason;
  return (
    <div role="status" className="relative flex max-h-[30dvh] flex-col gap-1 overflow-y-auto empty:absolute">
      {votes.map((vote) => (
        <p key={vote.by} className="wrap-anywhere">
          <span className="font-medium">{t(`vote.${vote.kind}`, { by: vote.by })}</span>
          <VoteRight {...vote} />{' '}
          {progress.signed_by.includes(vote.by) && <span className="text-muted">{t('signed')} · </span>}
          <Time value={vote.at} className="text-muted" />
          {vote.reason && <AgentText text={vote.reason} foldAt={200} className="text-muted block" />}
        </p>
      ))}
      {grant && <p className="font-medium wrap-anywhere">{t('freed', { by: grant.by })}</p>}
      {gave_until && (
        <p>
          {t.rich('gave', { until: () => <Time value={gave_until} /> })}{' '}
          <Link href="/autonomy?view=grants" prefetch={false} className="link">
            {t('seeGrants')}
          </Link>
        </p>
      )}
      {status === 'pending' && progress.barred === 'already_voted' && (
        <p className="text-muted">{t('waiting', { count: card.approvers_required - votes.length })}</p>
      )}
      {status !== 'pending' && (
        <p>
          <StatusBadge status={call_status} className="mr-2 align-top" />
          {t(`call.${call_status}`)} {code && call_status !== 'rejected' && codes(code)}
          {explained && <AgentText text={reason} foldAt={200} className="text-muted block" />}
        </p>
      )}
      {(status === 'rejected' || status === 'edited') && progress.barred !== 'not_an_approver' && (
        <SaveAsTest runId={card.run_id} />
      )}
    </div>
  );
}

export function useAskAgain({ card, onOpen }: CardViewProps) {
  const client = useQueryClient();
  return useSend({
    mutationFn: () => unwrap(askAgainAction(card.approval_id)),
    onSuccess: (approvalId) => onOpen(approvalId),
    onSettled: () => refreshInbox(client),
  });
}

export type AskAgain = ReturnType<typeof useAskAgain>;

export function Onward({ progress, onOpen, next, again }: CardViewProps & { again: AskAgain }) {
  const t = useTranslations('card.outcome');
  const { replacement_id, call_status, barred } = progress;
  const mayAsk = call_status === 'stale' && !replacement_id && (!barred || barred === 'already_voted');
  return (
    <div className="flex flex-wrap gap-2 empty:hidden max-md:flex-row-reverse">
      {next}
      {replacement_id && (
        <Button className="max-md:flex-1" onClick={() => onOpen(replacement_id)}>
          {t('openReplacement')}
        </Button>
      )}
      {mayAsk && (
        <Button
          variant="primary"
          className="max-md:flex-1"
          disabledReason={progress.run_ended && t('runEnded')}
          busy={again.isPending}
          onClick={() => again.mutate()}
        >
          {t('askAgain')}
        </Button>
      )}
    </div>
  );
}
