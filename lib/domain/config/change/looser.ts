import { same } from '@/lib/core/canonical';
import { RISK_LEVELS } from '@/lib/core/vocabulary';
import type { Constraint, Context, Tool } from '@/lib/domain/config/schema';
import { ANY_PARAMS } from '@/lib/domain/executors/kind';
import { kindOf } from '@/lib/domain/executors/kinds';
import { isIrreversible } from '@/lib/domain/policy/grounds';
import { ASKS_A_DAY } from '@/lib/domain/run/quotas';

/** For each key that can change without loosening anything: whether this change of it does not. Any other key loosens. */
type Proofs<Entry> = {
  [Key in keyof Entry]?: (was: Entry[Key], is: Entry[Key], before: Entry, after: Entry) => boolean;
};

const harmless = () => true;
const atMost = (was = Infinity, is = Infinity) => is <= was;
const subset = (part: unknown[], whole: unknown[]) =>
  part.every((item) => whole.some((other) => same(item, other)));

function looserKeys<Entry extends object>(proofs: Proofs<Entry>, before: Entry, after: Entry): string[] {
  const keys = Object.keys({ ...before, ...after }) as (keyof Entry & string)[];
  return keys.filter(
    (key) => !same(before[key], after[key]) && !proofs[key]?.(before[key], after[key], before, after),
  );
}

function tighter<Entry extends object>(proofs: Proofs<Entry>) {
  return (was: Entry, is: Entry) => looserKeys(proofs, was, is).length === 0;
}

const tighterConstraint = tighter<Constraint>({
  min: (was = -Infinity, is = -Infinity) => is >= was,
  max: atMost,
  max_items: atMost,
  one_of: (was, is) => !was || (is !== undefined && subset(is, was)),
  pattern: (was) => was === undefined,
  path_under: (was, is) => !was || (is !== undefined && subset([is].flat(), [was].flat())),
  optional: (_, is) => !is,
});

const strictness = ({ then, approvers = 1 }: { then: string; approvers?: number }) =>
  then === 'deny' ? Infinity : approvers;
const isAllow = ({ then }: { then: string }) => then === 'allow';

const TOOL: Proofs<Tool> = {
  labelled: harmless,
  description: harmless,
  domain: harmless,
  impact_scope: harmless,
  reference: harmless,
  suggest: harmless,
  side_effects: harmless,
  affected_count: harmless,
  environments: (was, is) => !was || (is !== undefined && subset(is, was)),
  action: (_, is) => is !== 'read',
  risk_level: (was, is) => RISK_LEVELS.indexOf(is) >= RISK_LEVELS.indexOf(was),
  reversible: (_was, _is, before, after) => !isIrreversible(before) || isIrreversible(after),
  // Harm proposes the rollback with no person's word, so what it would call is reviewed.
  rollback: (was, is, before, after) =>
    (!isIrreversible(before) || isIrreversible(after)) &&
    (!is?.tool || same([was?.tool, was?.params], [is.tool, is.params])),
  input_schema: (was, _, before) =>
    was === undefined && kindOf(before.executor.kind).inputSchema === ANY_PARAMS,
  target: (was) => was === undefined,
  untrusted: (_, is) => is === true,
  ignore_flags: (was = [], is = []) => subset(is, was),
  evidence: (was) => was === undefined,
  commands: (was = {}, is = {}) =>
    subset(is.allow ?? [], was.allow ?? []) && subset(was.deny ?? [], is.deny ?? []),
  param_constraints: (was, is) =>
    Object.entries(was).every(([name, old]) => {
      const now = Object.hasOwn(is, name) ? is[name] : undefined;
      const long = (each: typeof now): each is Constraint => typeof each === 'object' && !Array.isArray(each);
      return same(old, now) || (long(old) && long(now) && tighterConstraint(old, now));
    }),
  rules: (was, is) =>
    is.filter(isAllow).every((rule) => was.some((old) => isAllow(old) && old.when === rule.when)) &&
    was.every(
      (old) =>
        isAllow(old) ||
        is.some((rule) => !isAllow(rule) && rule.when === old.when && strictness(rule) >= strictness(old)),
    ),
  limits: (was, is) =>
    was.every((old) =>
      is.some(
        (limit) =>
          limit.sum === old.sum &&
          limit.per === old.per &&
          limit.max <= old.max &&
          limit.window_minutes >= old.window_minutes &&
          strictness(limit) >= strictness(old),
      ),
    ),
  approval_policy: tighter<Tool['approval_policy']>({
    required: (_, is) => is,
    approvers: (was, is) => is >= was,
    groups: (was, is) => was.length === 0 || (is.length > 0 && subset(is, was)),
    escalate: (was = [], is = [], before, after) =>
      (before.groups.length === 0 && after.groups.length === 0) ||
      is.every(({ after_minutes, groups }) => {
        const reached = was.flatMap((old) => (old.after_minutes <= after_minutes ? old.groups : []));
        return subset(groups, [...before.groups, ...reached]);
      }),
    sla_minutes: harmless,
    valid_minutes: atMost,
    on_reject: (_, is) => is === 'terminate',
    spot_check_rate: (was, is) => is >= was,
    passkey: (_, is) => is === true,
  }),
};

/** 0 turns a threshold off. */
const soonerOrSame = (was: number, is: number) => atMost(was || Infinity, is || Infinity);

const CONTEXT: Proofs<Context> = {
  // What the two lists come to is compared tool by tool.
  allowed_tools: harmless,
  denied_tools: harmless,
  hold_seconds: harmless,
  exemptions: (was = [], is = []) =>
    is.every(({ tool, until }) => was.some((old) => old.tool === tool && until <= old.until)),
  record_mode_until: (was = '', is = '') => is <= was,
  network_egress: tighter<Context['network_egress']>({ allow: (was, is) => subset(is, was) }),
  quotas: tighter<Context['quotas']>({
    calls: atMost,
    tokens: atMost,
    turns: atMost,
    cost: atMost,
    duration_seconds: atMost,
  }),
  // A lower price stretches a quota of cost.
  prices: (_was, _is, before) => before.quotas.cost === undefined,
  ask_again_per_day: (was = ASKS_A_DAY, is = ASKS_A_DAY) => is <= was,
  rate_limit: (was, is) => atMost(was?.calls_per_minute, is?.calls_per_minute),
  connectable_by: (was = {}, is = {}) =>
    subset(is.roles ?? [], was.roles ?? []) && subset(is.groups ?? [], was.groups ?? []),
  ask_unregistered: (_, is) => !is,
  self_approval: (_, is) => !is,
  grants: (was, is) => is === false || was !== false,
  autonomy: tighter<Context['autonomy']>({
    window_minutes: (was, is) => is >= was,
    rejections: soonerOrSame,
    bad_spot_checks: soonerOrSame,
    suspend_on_rejections: (was, is) => is === true || !was,
  }),
};

export const looserToolKeys = (before: Tool, after: Tool) => looserKeys(TOOL, before, after);
export const looserContextKeys = (before: Context, after: Context) => looserKeys(CONTEXT, before, after);
