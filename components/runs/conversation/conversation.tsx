import { chunk } from 'es-toolkit';
import { useTranslations } from 'next-intl';
import { useMemo, useState } from 'react';
import { useConversation } from '@/components/runs/timeline/queries';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { SkeletonRows } from '@/components/ui/skeleton';
import { CONVERSATION_PAGE } from '@/lib/views/runs/conversation/shown';
import { weave } from '@/lib/views/runs/conversation/weave';
import type { Mark } from '@/lib/views/runs/types';
import { Deed } from './deed';
import { Turn } from './turn';

export function Conversation({
  runId,
  marks,
  mayAskAgain,
}: {
  runId: string;
  marks: Mark[];
  mayAskAgain: boolean;
}) {
  const t = useTranslations('conversation');
  const [[from, to], setPages] = useState([0, 1]);
  const pages = useMemo(() => chunk(marks, CONVERSATION_PAGE), [marks]);
  const byId = useMemo(() => new Map(marks.map((mark) => [mark.step_id, mark])), [marks]);
  const { entries, isLoading, error, refetch } = useConversation(runId, pages.slice(from, to));
  const woven = useMemo(() => weave(entries), [entries]);
  const later = marks.length - to * CONVERSATION_PAGE;
  return (
    <div className="flex max-w-5xl flex-col gap-4 px-4 py-5 md:px-6">
      {from > 0 && (
        <Button className="self-center" onClick={() => setPages([from - 1, to])}>
          {t('showEarlier', { count: from * CONVERSATION_PAGE })}
        </Button>
      )}
      <ol aria-label={t('title')} className="flex flex-col gap-4">
        {woven.map((entry, at) => (
          <li
            key={entry.kind === 'call' && !entry.status ? at : `step ${entry.step_id}`}
            className="flex flex-col gap-4"
          >
            {entry.kind === 'turn' ? (
              <Turn runId={runId} turn={entry} mayAskAgain={mayAskAgain} />
            ) : (
              <Deed runId={runId} entry={entry} mark={byId.get(entry.step_id)} />
            )}
            {(entry.partial ?? 'clipped' in entry) && (
              <p className="text-muted -mt-3 text-xs @2xl:pl-22">
                {t(entry.partial ? 'partial' : 'clipped')}
              </p>
            )}
          </li>
        ))}
      </ol>
      {error ? <ErrorState error={error} onRetry={refetch} /> : isLoading && <SkeletonRows />}
      {later > 0 && !isLoading && (
        <div className="flex flex-wrap justify-center gap-2">
          <Button onClick={() => setPages([from, to + 2])}>{t('showLater', { count: later })}</Button>
          {to + 2 < pages.length && (
            <Button onClick={() => setPages([pages.length - 2, pages.length + 1])}>{t('toEnd')}</Button>
          )}
        </div>
      )}
    </div>
  );
}
