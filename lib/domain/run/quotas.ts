import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { priceOf, sumOfCosts } from '@/lib/domain/models/cost';
import type { Refusal } from '@/lib/domain/policy/types';
import type { Context } from '@/lib/domain/config/schema';
import type { Draft } from './draft';
import type { QuotaUse } from './events';

export const COUNTED = ['calls', 'tokens', 'turns', 'cost'] as const;

/** Unless a context says otherwise: how many of its turns people may ask again in a day. */
export const ASKS_A_DAY = 200;

export function familyBucket(rootRunId: string): string {
  return `family:${rootRunId}`;
}

/** What the other runs of this one's family have used, if it has a family and a quota to share. */
export function readFamily({ run, policy, facts }: Draft): QuotaUse | undefined {
  if (!run.root_run_id && !run.children) return undefined;
  const quotas = policy.contexts.get(run.context)?.spec.quotas;
  if (COUNTED.every((name) => quotas?.[name] === undefined)) return undefined;
  return facts.family(run.root_run_id ?? run.run_id);
}

/** The same, for a step that takes the family's next turn: of two runs that read the same totals, one decides again. */
export function shareQuotas(draft: Draft, step_id: string): QuotaUse | undefined {
  const family = readFamily(draft);
  const bucket = familyBucket(draft.run.root_run_id ?? draft.runId);
  if (family) draft.charges.push({ step_id, bucket, amount: 0 });
  return family;
}

/** Why the run must end, if it and its family would be past a quota with `adding`. */
export function passedQuota(
  { run, policy }: Draft,
  family: QuotaUse | undefined,
  adding: Partial<QuotaUse> = {},
) {
  const quotas = policy.contexts.get(run.context)?.spec.quotas;
  const total = (name: keyof QuotaUse) =>
    name === 'cost'
      ? sumOfCosts(run.cost, family?.cost)
      : (run[name] ?? 0) + (family?.[name] ?? 0) + (adding[name] ?? 0);
  const passed = COUNTED.find((name) => total(name) > (quotas?.[name] ?? Infinity));
  const who = family ? 'This run, with those that share its quota,' : 'This run';
  const unit = passed === 'cost' ? 'US dollars' : passed;
  return passed && `${who} has used its ${quotas?.[passed]} ${unit}, and has been stopped.`;
}

/** A quota of cost could not count such a model, so it is not asked. */
export function refuseIfUnpriced(context: Context | undefined, model: string): void {
  if (context?.quotas.cost === undefined || priceOf(context, model)) return;
  const message = `The model "${model}" has no price, and the context ${context.name} has a quota of cost. Add it to the context’s prices.`;
  throw new GateError('forbidden', message);
}

/** People answer these one by one, so one agent may not bury the others' under its own. */
export function tooManyWaiting({ facts }: Draft): { waiting: number; refusal: Refusal } | undefined {
  const waiting = facts.waiting();
  if (waiting < LIMITS.waitingPerAgent) return undefined;
  const reason = `This agent has ${LIMITS.waitingPerAgent} requests and questions that wait for people, the most that it may. Wait for some to be decided, or withdraw some.`;
  return { waiting, refusal: { code: 'too_many_waiting', reason } };
}
