import { canonicalJson } from '@/lib/core/hash';
import type { JsonObject } from '@/lib/core/json';
import { EVALUATOR_VERSION } from '@/lib/domain/policy/evaluate';
import type { RunEvent } from '@/lib/domain/run/events';
import { factsOf, type RecordedEvent } from './recording';

/** What is compared of an event: all but its sentences, whose wording a later version may change. */
export type Gist = JsonObject & { event_type: string; step_id: string | null };

export interface Difference {
  /** The recorded event at which the two part. */
  seq: number;
  step_id: string | null;
  message: string;
  recorded?: Gist;
  replayed?: Gist;
  /** Set when the record was made by another evaluator than this one. */
  evaluator?: { recorded: number; replayed: number };
}

const WORDS = ['reason_digest', 'card_digest', 'changes_digest', 'facts'];

function gist({ event_type, step_id, payload }: RunEvent): Gist {
  const fields = Object.entries(payload).filter(([key]) => !WORDS.includes(key));
  return JSON.parse(JSON.stringify({ event_type, step_id, ...Object.fromEntries(fields) })) as Gist;
}

export function summary(events: RunEvent[]): string {
  const word = ({ event_type, payload }: RunEvent) => {
    const what = 'policy_decision' in payload ? payload.policy_decision : event_type;
    return 'code' in payload && payload.code ? `${what} (${payload.code})` : what;
  };
  return [...new Set(events.map(word))].join(', ') || 'nothing';
}

export function firstDifference(
  first: RecordedEvent,
  recorded: RunEvent[],
  replayed: RunEvent[],
  refusal?: string,
) {
  const made = factsOf(first)?.evaluator ?? EVALUATOR_VERSION;
  const evaluator = made === EVALUATOR_VERSION ? undefined : { recorded: made, replayed: EVALUATOR_VERSION };
  for (let n = 0; n < Math.max(recorded.length, replayed.length); n++) {
    const [was, is] = [recorded[n], replayed[n]].map((event) => event && gist(event));
    if (canonicalJson(was) === canonicalJson(is)) continue;
    const differing = Object.keys({ ...was, ...is }).filter(
      (key) => canonicalJson(was?.[key]) !== canonicalJson(is?.[key]),
    );
    const message =
      was?.event_type === is?.event_type
        ? `Deciding again gives another ${differing.join(', ')}.`
        : `The record has ${was?.event_type ?? 'nothing'}, and deciding again gives ${is?.event_type ?? refusal ?? 'nothing'}.`;
    return {
      seq: first.seq + n,
      step_id: (was ?? is)?.step_id ?? null,
      message,
      recorded: was,
      replayed: is,
      evaluator,
    };
  }
  return undefined;
}
