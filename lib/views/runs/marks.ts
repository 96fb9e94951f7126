import type { StepState } from '@/lib/domain/run/state';
import { waitOf } from './rows';
import type { Mark, Outline } from './types';

export function markOf(step: StepState): Mark {
  const { step_id, seq, last_seq, kind, status, created_at, ended_at } = step;
  const call = step.kind === 'call' ? step : undefined;
  const wait = waitOf(step);
  const notable = wait ?? call?.exempt_until ?? call?.would_require ?? call?.spot_check ?? call?.late;
  return {
    step_id,
    seq,
    last_seq,
    kind,
    status,
    name: step.kind === 'record' ? step.name : (call?.tool ?? ''),
    // A record is made when its work is over.
    at: Date.parse(created_at) - (step.kind === 'record' ? (step.duration_ms ?? 0) : 0),
    until: ended_at === undefined ? undefined : Date.parse(ended_at),
    waited_ms: wait?.ms,
    notable: notable === undefined ? undefined : true,
  };
}

/** `news` holds the steps that began or changed after `known` was read. */
export function extendOutline(known: Outline, news: Outline): Outline {
  const bySeq = new Map([...known.marks, ...news.marks].map((mark) => [mark.seq, mark]));
  return { seq: news.seq, marks: [...bySeq.values()].sort((a, b) => a.seq - b.seq) };
}

/** The mark as it stood at event `seq`, when these steps were open. A step that had ended by then is as it is now. */
export function markAt(mark: Mark, seq: number, open: StepState[]): Mark {
  const then = mark.last_seq > seq && open.find(({ step_id }) => step_id === mark.step_id);
  return then ? markOf(then) : mark;
}

/** From its start to its end, less its wait for people. */
export function workMs({ at, until, waited_ms = 0 }: Mark): number | undefined {
  return until === undefined ? undefined : until - at - waited_ms;
}

const TROUBLE: Mark['status'][] = ['blocked', 'failed', 'unknown', 'rejected', 'expired', 'stale'];

export function wentWrong({ status }: Mark): boolean {
  return TROUBLE.includes(status);
}
