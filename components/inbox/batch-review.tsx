'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { ArrowLeft, Layers } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { decideBatchAction } from '@/app/(console)/approvals/actions';
import { refreshInbox } from '@/components/card/queries';
import { buttonStyle } from '@/components/ui/button-style';
import { EmptyState } from '@/components/ui/empty-state';
import type { Batch, BatchResult } from '@/lib/domain/review/types';
import { unwrap } from '@/lib/web/client';
import { BatchBar, type BatchDecision } from './batch-bar';
import { BatchHead } from './batch-head';
import { BatchTable } from './batch-table';

/** Its members are fixed when it opens: a request that arrives later can never join a decision unseen. */
export function BatchReview({ batch }: { batch: Batch }) {
  const t = useTranslations('inbox.batch');
  const client = useQueryClient();
  const [picked, setPicked] = useState(
    () =>
      new Set(
        batch.members.filter(({ cautions }) => cautions.length === 0).map((member) => member.approval_id),
      ),
  );
  const [results, setResults] = useState<ReadonlyMap<string, BatchResult>>(new Map());
  const chosen = batch.members.filter(
    ({ approval_id }) => picked.has(approval_id) && !results.has(approval_id),
  );
  const decide = useMutation({
    mutationFn(decision: BatchDecision) {
      const members = chosen.map(({ approval_id, action_hash }) => ({ approval_id, action_hash }));
      return unwrap(decideBatchAction(JSON.stringify({ ...decision, members })));
    },
    onSuccess: (answers) =>
      setResults(new Map([...results, ...answers.map((one) => [one.approval_id, one] as const)])),
    onSettled: () => refreshInbox(client),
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
              <BatchTable batch={batch} chosen={chosen} results={results} onPick={setPicked} />
            </div>
          </div>
          <BatchBar
            batch={batch}
            chosen={chosen}
            results={[...results.values()]}
            busy={decide.isPending}
            error={decide.error}
            onDecide={decide.mutate}
          />
        </>
      )}
    </div>
  );
}
