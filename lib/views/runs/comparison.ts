import { omit } from 'es-toolkit';
import { stringify } from 'yaml';
import type { Json } from '@/lib/core/json';
import type { RunStatus } from '@/lib/core/vocabulary';
import type { Spent } from '@/lib/domain/models/cost';

export const FIELDS = [
  'model',
  'system',
  'tools',
  'reasoning',
  'text',
  'error',
  'params',
  'edited',
  'reason',
  'status',
  'code',
  'result',
  'answer',
  'output',
] as const;
export type Field = (typeof FIELDS)[number];

/**
 * How much a difference says, most first. Two runs of a model seldom share a sentence or look up the same things, so
 * the first difference that is reported is the first of the weightiest sort.
 */
export const WEIGHTS = ['action', 'detail', 'setup', 'words'] as const;
export type Weight = (typeof WEIGHTS)[number];

export const ACT_KINDS = ['setup', 'user', 'model', 'read', 'write', 'question', 'end'] as const;

/** Something that a run was given, said or did. */
export interface Act {
  kind: (typeof ACT_KINDS)[number];
  /** A call's tool. */
  name: string;
  step_id?: string;
  content: Partial<Record<Field, Json>>;
  /** Some of its content was erased. */
  partial?: true;
}

export interface ComparedStep extends Pick<Act, 'kind' | 'name'> {
  /** Only the left run has what is `removed`, and only the right what is `added`. Erased content is `unknown`. */
  change: 'same' | 'changed' | 'removed' | 'added' | 'unknown';
  weight?: Weight;
  /** Those that differ. */
  fields: Field[];
  left?: Act;
  right?: Act;
}

export interface Totals extends Spent {
  run_id: string;
  agent: string;
  status: RunStatus;
  goal?: string;
  /** It is an attempt at a test, and has no run of its own. */
  unrecorded?: true;
  reads: number;
  writes: number;
  turns: number;
  tokens: number;
  duration_ms: number;
}

export interface Comparison {
  identical: boolean;
  /** `index` is its place in `steps`. */
  first_difference?: ComparedStep & { index: number };
  steps: ComparedStep[];
  left: Totals;
  right: Totals;
}

/** For a page, which shows only a line of each step that is the same in both runs. */
export function inOutline(comparison: Comparison): Comparison {
  const brief = (act?: Act) =>
    act && { ...act, content: omit(act.content, ['system', 'tools', 'reasoning', 'result', 'output']) };
  const steps = comparison.steps.map((step) =>
    step.weight ? step : { ...step, left: brief(step.left), right: brief(step.right) },
  );
  return { ...comparison, steps };
}

/** A value as lines to take a diff of. Keys are sorted, since their order is no difference. */
export function asLines(value: Json | undefined): string {
  if (value === undefined) return '';
  return typeof value === 'string'
    ? `${value}\n`
    : stringify(value, { lineWidth: 0, sortMapEntries: true, aliasDuplicateObjects: false });
}
