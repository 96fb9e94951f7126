import type { Draft } from '@/lib/domain/run/draft';
import { tracksDelivery } from '@/lib/domain/run/merge';

const KEPT = 256;

/** What a request has read, before its turn in the run, of the latest call that is identical to its own. */
export interface TwinReading {
  runId: string;
  /** The run's last event at that moment. */
  seq: number;
  /** Absent if there is none that a new call could be the same as. */
  step_id?: string;
}

/** Every call that a run has had after event `afterSeq`. It brings a `TwinReading` up to date with no query. */
export interface RecentCalls {
  afterSeq: number;
  calls: { seq: number; fingerprint: string; step_id?: string }[];
}

export function withNewCalls(
  before: RecentCalls,
  draft: Draft,
  rows: { step_id: string; seq: number; fingerprint?: string }[],
): RecentCalls {
  const added = rows.flatMap(({ step_id, seq, fingerprint }) =>
    fingerprint
      ? { seq, fingerprint, step_id: tracksDelivery(draft.call(step_id)) ? step_id : undefined }
      : [],
  );
  if (added.length === 0) return before;
  const calls = [...before.calls, ...added];
  const dropped = calls.splice(0, calls.length - KEPT);
  return { afterSeq: dropped.at(-1)?.seq ?? before.afterSeq, calls };
}

/** Undefined if the reading is too old to tell. */
export function latestTwinIn(
  recent: RecentCalls | undefined,
  reading: TwinReading | undefined,
  fingerprint: string,
): { step_id?: string } | undefined {
  if (!recent || !reading || reading.seq < recent.afterSeq) return undefined;
  return recent.calls.findLast((call) => call.fingerprint === fingerprint) ?? reading;
}
