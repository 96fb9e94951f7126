'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { ArrowLeft, Layers } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { decideBatchAction } from '@/app/(console)/(review)/approvals/actions';
import { obstaclesQuery, refreshInbox } from '@/components/review/card/queries';
import { buttonStyle } from '@/components/ui/button-style';
import { EmptyState } from '@/components/ui/empty-state';
import { useSend } from '@/components/ui/use-send';
import { batchRow, type BatchRow } from '@/lib/views/review/batch-rows';
import type { Batch, BatchResult, MemberStanding } from '@/lib/views/review/types';
import { getJson, POLL_MS, unwrap } from '@/lib/web/client';
import { BatchBar, type BatchDecision } from './batch-bar';
import { BatchHead } from './batch-head';
import { BatchTable } from './batch-table';

/** Its members are fixed when it opens: a request that arrives later can never join a decision unseen. */
export function BatchReview({ batch }: { batch: Batch }) {
  const t = useTranslations('inbox.batch');
  const client = useQueryClient();
  const ids = batch.members.map(({ approval_id }) => approval_id);
  const standings = useQuery({
    queryKey: ['standings', ids],
    queryFn: ({ signal }) =>
      getJson<Record<string, MemberStanding>>('inbox/standings', { ids: ids.join() }, signal),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  const obstacles = useQuery(obstaclesQuery(ids));
  const [results, setResults] = useState<ReadonlyMap<string, BatchResult>>(new Map());
  const rows = batch.members.map((member) => {
    const id = member.approval_id;
    return batchRow(member, {
      standing: standings.data?.[id],
      obstacle: obstacles.data?.[id],
      result: results.get(id),
    });
  });

  /** The reader's own ticks. Any other row is selected for as long as it has no caution. */
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map());
  const chosen = rows.filter(
    ({ approval_id, open, cautions }) => open && (ticks.get(approval_id) ?? cautions.length === 0),
  );
  const pick = (some: BatchRow[], on: boolean) =>
    setTicks(new Map([...ticks, ...some.map(({ approval_id }) => [approval_id, on] as const)]));

  const decide = useSend({
    mutationFn(decision: BatchDecision) {
      const members = chosen.map(({ approval_id, action_hash }) => ({ approval_id, action_hash }));
      return unwrap(decideBatchAction(JSON.stringify({ ...decision, members })));
    },
    async onSuccess(answers) {
      await standings.refetch();
      setResults(new Map([...results, ...answers.map((one) => [one.approval_id, one] as const)]));
    },
    onSettled() {
      refreshInbox(client);
      void obstacles.refetch();
    },
  });

  return (
    <div className="flex h-full flex-col">
      <div className="flex h-10 shrink-0 items-center border-b px-2">
        <Link href="/inbox" className={buttonStyle({ variant: 'ghost', size: 'sm' })}>
          <ArrowLeft aria-hidden />
          {t('back')}
        </Link>
      </div>
      {batch.members.length === 0 ? (
        <EmptyState icon={Layers} heading="h1" title={t('empty.title')}>
          {t('empty.text', { count: batch.left_out })}
        </EmptyState>
      ) : (
        <>
          <div className="relative min-h-0 flex-1 overflow-y-auto">
            <div className="@container mx-auto max-w-6xl p-4 lg:px-6 lg:pt-5">
              <BatchHead batch={batch} />
              <BatchTable batch={batch} rows={rows} chosen={chosen} onPick={pick} />
            </div>
          </div>
          <BatchBar
            batch={batch}
            chosen={chosen}
            rows={rows}
            busy={decide.isPending}
            error={decide.error ?? standings.error}
            onDecide={decide.mutate}
          />
        </>
      )}
    </div>
  );
}
