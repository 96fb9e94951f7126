import type { RunEvent } from '@/lib/domain/run/events';

/** What came from outside: from the agent, the target or a person. */
const GIVEN = ['request', 'answer', 'note', 'target', 'sample', 'words'] as const;
type Given = (typeof GIVEN)[number];

/** What the gate wrote, and from what. `remark` is its own sentences, and anything else that may quote the call. */
export const DRAWN_FROM = {
  verdict: ['request'],
  card: ['request', 'target'],
  findings: ['request', 'sample'],
  remark: ['request', 'answer', 'target', 'words'],
} satisfies Record<string, Given[]>;

export type Kind = Given | keyof typeof DRAWN_FROM;
export const KINDS = [...GIVEN, ...Object.keys(DRAWN_FROM)] as Kind[];

export function isGiven(kind: Kind): kind is Given {
  return !(kind in DRAWN_FROM);
}

const BY_FIELD: Record<string, Kind> = {
  params_digest: 'request',
  input_digest: 'request',
  question_digest: 'request',
  brief_digest: 'request',
  result_digest: 'answer',
  output_digest: 'answer',
  answer_digest: 'answer',
  note_digest: 'note',
  reply_digest: 'note',
  target_version: 'target',
  sample_digest: 'sample',
  verdict_digest: 'verdict',
  parsed_digest: 'verdict',
  resource_digest: 'verdict',
  changes_digest: 'verdict',
  card_digest: 'card',
  findings_digest: 'findings',
};

/** The holder of what belongs to no step, such as the goal. No step has this id. */
export const RUN_ITSELF = '';

/** That a step, or the run itself, names a blob. */
export interface Holding {
  holder: string;
  kind: Kind;
  digest: string;
}

export function holdingOf({ step_id, payload }: RunEvent, field: string, digest: string): Holding {
  const byPerson = field === 'reason_digest' && 'person' in payload;
  const kind =
    BY_FIELD[field] ?? (field.endsWith('target_digest') ? 'target' : byPerson ? 'words' : 'remark');
  // Asking a turn again is an event of the run, and its content is drawn from that turn.
  return { holder: step_id ?? ('turn' in payload ? payload.turn : RUN_ITSELF), kind, digest };
}
