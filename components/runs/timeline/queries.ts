import {
  hashKey,
  keepPreviousData,
  useQueries,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useState } from 'react';
import { useSend } from '@/components/ui/use-send';
import type { ReplayReport } from '@/lib/replay/replay-run';
import type { ShownEntry } from '@/lib/views/runs/conversation/shown';
import { extendOutline } from '@/lib/views/runs/marks';
import type { Mark, Outline, StepDetail, TimelineHead } from '@/lib/views/runs/types';
import { getJson, POLL_MS, unwrap } from '@/lib/web/client';
import type { Search } from '@/lib/web/links';
import type { Result } from '@/lib/web/result';

const RUN = 'run';
const KEPT_MS = 10_000;
const pathOf = (runId: string, ...rest: string[]) =>
  ['runs', runId, ...rest].map(encodeURIComponent).join('/');

// These are keyed by the number of an event, so they are read again only when the log has grown, or after a failure.
const UNTIL_THE_LOG_GROWS = {
  staleTime: Infinity,
  gcTime: KEPT_MS,
  placeholderData: keepPreviousData,
  refetchInterval: ({ state }: { state: { status: string } }) => state.status === 'error' && POLL_MS,
};

/** The one thing that the timeline polls. */
export function useHead(initial: TimelineHead) {
  const runId = initial.run.run_id;
  return useQuery({
    queryKey: [RUN, runId],
    queryFn: ({ signal }) => getJson<TimelineHead>(pathOf(runId), {}, signal),
    initialData: initial,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
}

/**
 * Reads what is `wanted`, one request at a time. Whatever was wanted in passing while one was under way is never asked
 * for, so a fast scroll or scrub costs what the server can answer and no more.
 */
export function usePaced<Value>(runId: string, part: string, wanted: Search | undefined) {
  const [asked, setAsked] = useState(wanted);
  const query = useQuery({
    queryKey: [RUN, runId, part, asked],
    queryFn: ({ signal }) => getJson<Value>(pathOf(runId, part), asked, signal),
    enabled: asked !== undefined,
    ...UNTIL_THE_LOG_GROWS,
  });
  if (!query.isFetching && hashKey([asked]) !== hashKey([wanted])) setAsked(wanted);
  return query;
}

/** Catches up with the head a portion at a time, and from then on reads only what has changed. */
export function useOutline({ run_id, seq }: TimelineHead['run']) {
  const [outline, setOutline] = useState<Outline>({ seq: 0, marks: [] });
  const [isReady, setReady] = useState(false);
  const isBehind = outline.seq < seq;
  const { data, error, refetch } = useQuery({
    queryKey: ['outline', run_id, outline.seq],
    queryFn: ({ signal }) => getJson<Outline>(pathOf(run_id, 'outline'), { after: outline.seq }, signal),
    enabled: isBehind,
    ...UNTIL_THE_LOG_GROWS,
    gcTime: 0,
  });
  if (data && data.seq > outline.seq) setOutline(extendOutline(outline, data));
  if (!isBehind && !isReady) setReady(true);
  return { marks: isReady ? outline.marks : undefined, error, refetch };
}

/** The pages up to the first that has yet to come. */
function joinPages(pages: UseQueryResult<ShownEntry[]>[]) {
  const lacking = pages.findIndex(({ data }) => !data);
  const failed = pages.find(({ error }) => error);
  const entries = pages.slice(0, lacking < 0 ? undefined : lacking).flatMap(({ data = [] }) => data);
  return { entries, isLoading: lacking >= 0, error: failed?.error, refetch: failed?.refetch };
}

/** A page is read again when one of its steps has changed, and stays in view meanwhile. */
export function useConversation(runId: string, pages: Mark[][]) {
  const client = useQueryClient();
  return useQueries({
    queries: pages.map((marks) => {
      const after = (marks[0]?.seq ?? 1) - 1;
      const page = [RUN, runId, 'conversation', after];
      return {
        ...UNTIL_THE_LOG_GROWS,
        queryKey: [...page, Math.max(...marks.map(({ last_seq }) => last_seq))],
        queryFn: ({ signal }: { signal: AbortSignal }) =>
          getJson<ShownEntry[]>(pathOf(runId, 'conversation'), { after }, signal),
        placeholderData: () =>
          client.getQueriesData<ShownEntry[]>({ queryKey: page }).findLast(([, data]) => data)?.[1],
      };
    }),
    combine: joinPages,
  });
}

export function useStepDetail(runId: string, { step_id, last_seq }: Mark) {
  return useQuery({
    queryKey: [RUN, runId, 'step', step_id, last_seq],
    queryFn: ({ signal }) => getJson<StepDetail>(pathOf(runId, 'steps', step_id), {}, signal),
    ...UNTIL_THE_LOG_GROWS,
  });
}

export function useOriginal(runId: string, digest: string) {
  return useQuery({
    queryKey: [RUN, runId, 'original', digest],
    queryFn: ({ signal }) => getJson<string>(pathOf(runId, 'originals', digest), {}, signal),
    staleTime: Infinity,
    gcTime: 0,
  });
}

/** A replay reads the whole run, so it is made again only when asked for. */
export function useReplay(runId: string) {
  return useQuery({
    queryKey: ['replay', runId],
    queryFn: ({ signal }) => getJson<ReplayReport>(pathOf(runId, 'replay'), {}, signal),
    staleTime: Infinity,
    gcTime: 0,
  });
}

/** A server action that changes the run. It stays pending until the page shows the change. */
export function useRunAction<Input = void, Value = unknown>(
  runId: string,
  action: (input: Input) => Promise<Result<Value>>,
) {
  const client = useQueryClient();
  return useSend({
    mutationFn: (input: Input) => unwrap(action(input)),
    onSuccess: () => client.invalidateQueries({ queryKey: [RUN, runId] }),
  });
}
