import { minBy } from 'es-toolkit';
import { sameValue } from '@/lib/core/values';
import type { Recording } from '@/lib/replay/recording';
import { toEnd } from '@/lib/replay/to-end';
import {
  type Act,
  type ComparedStep,
  type Comparison,
  type Field,
  FIELDS,
  WEIGHTS,
  type Weight,
} from '@/lib/views/runs/comparison';
import { type Side, sideOf } from './acts';
import { align, type Pair } from './align';

function weightOf({ kind }: Act, fields: Field[], isPaired: boolean): Weight {
  if (kind === 'setup') return 'setup';
  if (kind === 'user' || kind === 'model' || (isPaired && fields.join() === 'reason')) return 'words';
  if (kind === 'read') return isPaired && !fields.includes('params') ? 'action' : 'detail';
  // A target numbers what it makes, so two like writes seldom get one answer.
  return isPaired && fields.every((field) => ['result', 'reason', 'output'].includes(field))
    ? 'detail'
    : 'action';
}

function stepOf([left, right]: Pair): ComparedStep {
  const act = (left ?? right) as Act;
  const { kind, name } = act;
  if (!left || !right)
    return {
      kind,
      name,
      change: left ? 'removed' : 'added',
      weight: weightOf(act, [], false),
      fields: [],
      left,
      right,
    };
  const fields = FIELDS.filter((field) => !sameValue(left.content[field], right.content[field]));
  if (left.partial ?? right.partial)
    return { kind, name, change: 'unknown', weight: 'words', fields: [], left, right };
  if (fields.length === 0) return { kind, name, change: 'same', fields, left, right };
  return { kind, name, change: 'changed', weight: weightOf(act, fields, true), fields, left, right };
}

/** Pauses after each step that it reads, so that a server can let other work in. */
export function* compareSteps(first: Recording, second: Recording): Generator<void, Comparison> {
  return compareSides(yield* sideOf(first), yield* sideOf(second));
}

export function compareSides(left: Side, right: Side): Comparison {
  const steps = align(left.acts, right.acts).map(stepOf);
  const differences = steps.flatMap((step, index) =>
    step.weight ? { index, ...step, weight: step.weight } : [],
  );
  const first_difference = minBy(differences, ({ weight }) => WEIGHTS.indexOf(weight));
  return { identical: !first_difference, first_difference, steps, left: left.totals, right: right.totals };
}

export function compareRuns(first: Recording, second: Recording): Comparison {
  return toEnd(compareSteps(first, second));
}
