import { holdingOf } from '@/lib/domain/run/erasure/holdings';
import type { RunEvent } from '@/lib/domain/run/events';

/** Where a text can stand. The console has the same words, in both languages. */
export const PLACES = {
  goal: 'the goal',
  parameters: 'parameters',
  result: 'a result',
  preview: 'a card or preview',
  verdict: 'a verdict',
  note: 'the agent’s note',
  comment: 'a person’s words',
  question: 'a question or its answer',
  model_request: 'a model’s request',
  model_answer: 'a model’s answer',
  record: 'the agent’s own record',
  reference: 'a reference',
  event: 'an id, a name or env',
  unreadable: 'content that could not be read',
  administration: 'the administration log',
  configuration: 'the configuration',
  people: 'a person or a key',
  stop: 'a stop switch',
  test_case: 'a saved test',
  test_report: 'a test report',
  check: 'a background check',
  notice: 'a notice',
  bucket: 'the bucket',
  other: 'another record',
};
export type Place = keyof typeof PLACES;

/** Why it was not erased. */
export type Stays =
  | 'open'
  | 'copy_in_use'
  | 'legal_hold'
  | 'append_only'
  | 'in_use'
  | 'unreadable'
  | 'being_deleted'
  | 'failed';

/** That the text stands in one kind of place, in one run or outside the runs. */
export interface Finding {
  place: Place;
  /** How many pieces of content, events or rows. */
  count: number;
  run_id?: string;
  /** The first few steps, or outside a run the names of the first few rows. */
  names: string[];
  /** The words around it. Only a dry run gives them. */
  excerpt?: string;
  /** Without this it has been erased, or in a dry run would be. */
  stays?: Stays;
  /** The run that is in the way, if that is another or has a legal hold. */
  needed_by?: string;
}

const NAMES_LISTED = 10;

export class Findings {
  private readonly byKind = new Map<string, Finding>();

  add({ name, ...found }: Omit<Finding, 'count' | 'names'> & { name?: string }, count = 1): void {
    const kind = `${found.run_id} ${found.place} ${found.stays}`;
    const finding = this.byKind.get(kind) ?? { ...found, count: 0, names: [] };
    this.byKind.set(kind, finding);
    finding.count += count;
    if (name && finding.names.length < NAMES_LISTED && !finding.names.includes(name))
      finding.names.push(name);
  }

  get all(): Finding[] {
    return [...this.byKind.values()];
  }
}

const BY_FIELD: Record<string, Place> = {
  brief_digest: 'goal',
  changes_digest: 'parameters',
  undone_digest: 'parameters',
  receipt_digest: 'result',
  question_digest: 'question',
  answer_digest: 'question',
  change_digest: 'model_request',
};

const BY_KIND = {
  request: 'parameters',
  answer: 'result',
  note: 'note',
  target: 'preview',
  sample: 'preview',
  card: 'preview',
  words: 'comment',
  findings: 'verdict',
  verdict: 'verdict',
  remark: 'verdict',
} as const;

/** What a person would call the blob that this field of an event names, and the step that it belongs to. */
export function placeOf(event: RunEvent, field: string): { place: Place; name: string } {
  const { kind, holder: name } = holdingOf(event, field, '');
  if (event.event_type === 'turn_answered_again') return { place: 'model_answer', name };
  if (event.event_type !== 'step_recorded') return { place: BY_FIELD[field] ?? BY_KIND[kind], name };
  const { type } = event.payload;
  if (type === 'model') return { place: kind === 'request' ? 'model_request' : 'model_answer', name };
  return { place: type === 'call' ? BY_KIND[kind] : type === 'question' ? 'question' : 'record', name };
}
