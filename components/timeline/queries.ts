import { hashKey, keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import type { LoggedEvent, StepDetail, StepRow, Stretch, TimelineHead } from '@/lib/domain/timeline/types';
import { getJson, POLL_MS, unwrap } from '@/lib/web/client';
import { pickSearch } from '@/lib/web/links';
import type { Result } from '@/lib/web/result';
import { type Place, PLACE_NAMES } from './address';

/** What the server drew the page with. */
export interface Loaded {
  head: TimelineHead;
  place: Place;
  steps?: Stretch<StepRow>;
  events?: Stretch<LoggedEvent>;
}

const RUN = 'run';
const pathOf = (runId: string, ...rest: string[]) =>
  ['runs', runId, ...rest].map(encodeURIComponent).join('/');

// These are keyed by the number of an event, so they are read again only when the log has grown, or after a failure.
const UNTIL_THE_LOG_GROWS = {
  staleTime: Infinity,
  gcTime: 0,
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

export function usePlace(): Place {
  const search = useSearchParams();
  return pickSearch(PLACE_NAMES, (name) => search.get(name));
}

export function useStretch<Kind extends 'steps' | 'events'>(
  kind: Kind,
  { run }: TimelineHead,
  loaded: Loaded,
) {
  const place = usePlace();
  const isLoaded = run.seq <= loaded.head.run.seq && hashKey([place]) === hashKey([loaded.place]);
  const query = useQuery({
    queryKey: [RUN, run.run_id, kind, place, run.seq],
    queryFn: ({ signal }) => getJson<Stretch<unknown>>(pathOf(run.run_id, kind), place, signal),
    initialData: isLoaded ? loaded[kind] : undefined,
    ...UNTIL_THE_LOG_GROWS,
  });
  return { ...query, data: query.data as Loaded[Kind] };
}

export function useStepDetail(runId: string, { step_id, last_seq }: StepRow) {
  return useQuery({
    queryKey: [RUN, runId, 'step', step_id, last_seq],
    queryFn: ({ signal }) => getJson<StepDetail>(pathOf(runId, 'steps', step_id), {}, signal),
    ...UNTIL_THE_LOG_GROWS,
  });
}

export function useOriginal(runId: string, digest: string) {
  return useQuery({
    queryKey: ['original', runId, digest],
    queryFn: ({ signal }) => getJson<string>(pathOf(runId, 'originals', digest), {}, signal),
    staleTime: Infinity,
    gcTime: 0,
  });
}

/** A server action that changes the run. It stays pending until the page shows the change. */
export function useRunAction<Input = void>(
  runId: string,
  action: (input: Input) => Promise<Result<unknown>>,
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: Input) => unwrap(action(input)),
    onSuccess: () => client.invalidateQueries({ queryKey: [RUN, runId] }),
  });
}
