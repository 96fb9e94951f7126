import { isCelError, parse, plan, type CelInput } from '@bufbuild/cel';
import { LRUCache } from 'lru-cache';
import type { Json } from '@/lib/core/json';
import { remembered } from '@/lib/core/remembered';
import { spend, weightOf, withBudget } from './budget';
import { addMeters } from './cel-cost';
import { environment } from './cel-env';
import { fromCel, toCel } from './cel-values';

/** What an expression may name, by where it stands. `current` needs the tool to have a `target`. */
export const CEL_VARIABLES = {
  /** `rules` and `limits`. */
  rule: ['params', 'context', 'run', 'effects', 'flags'],
  /** `target.resource`, `observe.seconds`, and the `params` of the gate's own reads. */
  call: ['params', 'context', 'run'],
  /** `side_effects`, `affected_count`, `suggest` and the rest of `target`. */
  card: ['params', 'context', 'run', 'current'],
  /** `reference` and `target.version_after`, with the call's result. An observed read's `value`, with the read's. */
  reference: ['params', 'context', 'run', 'result'],
  /** `rollback.params`. `current` is the target as it was before the call. */
  rollback: ['params', 'context', 'run', 'result', 'current'],
  /** The checks of `observe`. */
  effect: ['params', 'context', 'run', 'before', 'after'],
  /** `target.absent_when`. */
  absence: ['params', 'context', 'run', 'status', 'result', 'error'],
  /** An http executor's `headers` and `body`. */
  request: ['params', 'current'],
  /** A test case's checks of a call, and of how its run ends. */
  caseCall: ['params'],
  caseEnding: ['output', 'said'],
} as const;

export const CEL_FIELDS = {
  context: ['name', 'environment', 'tenant'],
  run: ['run_id', 'agent', 'calls', 'untrusted'],
} as const;

export type CelVariable = (typeof CEL_VARIABLES)[keyof typeof CEL_VARIABLES][number];

/** It is converted on first use, so it must not change afterwards. */
export type Scope = Readonly<Partial<Record<CelVariable, Json>>>;

/** An error can quote an agent's value. */
const ERROR_CHARS = 500;

const programs = new LRUCache<string, ReturnType<typeof compile>>({ max: 20_000, memoMethod: compile });

function compile(source: string) {
  const parsed = parse(source);
  if (parsed.expr) addMeters(parsed.expr);
  return plan(environment, parsed);
}

const bindingsOf = remembered((scope: Scope): Record<string, CelInput> => {
  const present = Object.entries(scope).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([name, value]) => [name, toCel(value)]));
});

/** A loop can make an error on every turn, and taking its stack would cost more than all the rest. */
function withoutStacks<Value>(work: () => Value): Value {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Throws if the expression does not compile, fails, or passes the budget. */
export function celValue(source: string, scope: Scope): Json {
  const program = programs.memo(source);
  return withBudget(() => {
    const result = withoutStacks(() => program(bindingsOf(scope)));
    spend(isCelError(result) ? 0 : weightOf(result));
    if (isCelError(result)) throw new Error(result.message.slice(0, ERROR_CHARS));
    return fromCel(result);
  });
}

export function celValues(sources: Record<string, string>, scope: Scope): Record<string, Json> {
  return Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, celValue(source, scope)]));
}

export function celBoolean(source: string, scope: Scope): boolean {
  const value = celValue(source, scope);
  if (typeof value !== 'boolean') throw new Error('the value is neither true nor false');
  return value;
}

export function celAmount(source: string, scope: Scope): number {
  const value = celValue(source, scope);
  if (typeof value !== 'number' || value < 0) throw new Error('the value is not a number of 0 or more');
  return value;
}
