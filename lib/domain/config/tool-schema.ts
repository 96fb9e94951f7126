import { z } from 'zod';
import { isJsonObject, type JsonObject } from '@/lib/core/json';
import { LIMITS, RESULT_CHARS } from '@/lib/core/limits';
import { FLAG_KINDS, RISK_LEVELS, TOOL_ACTIONS, type RiskLevel } from '@/lib/core/vocabulary';
import { LANGUAGES } from '@/lib/domain/effects/types';
import { executorSchema, kindOf } from '@/lib/domain/executors/kinds';
import { RESERVED_TOOL_NAMES } from './built-in-names';
import {
  absolutePath,
  approvers,
  choice,
  environments,
  expression,
  expressions,
  jsonObject,
  minutes,
  text,
  toolName,
} from './fields';

export const RISK_APPROVERS: Record<RiskLevel, number> = { low: 0, medium: 1, high: 1, critical: 2 };

const choices = z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).min(1);

const constraint = z.strictObject({
  min: z.number().optional(),
  max: z.number().optional(),
  one_of: choices.optional(),
  pattern: text.optional(),
  max_items: z.int().min(0).optional(),
  path_under: z.union([absolutePath, z.array(absolutePath).min(1)]).optional(),
  optional: z.boolean().optional(),
});
export type Constraint = z.output<typeof constraint>;

const prefixes = z.array(text).optional();

const rule = z.strictObject({
  when: expression,
  then: choice(['deny', 'require_approval', 'allow']),
  approvers: approvers.optional(),
  reason: text.optional(),
});

const limit = z.strictObject({
  sum: expression.default('1'),
  per: expression.optional(),
  window_minutes: minutes,
  max: z.number().min(0),
  then: choice(['deny', 'require_approval']).default('deny'),
  approvers: approvers.optional(),
});

const approvalPolicy = z.strictObject({
  required: z.boolean().optional(),
  approvers: z.int().min(0).max(20).optional(),
  groups: z.array(text).default([]),
  /** From each of these times on, its groups may decide too. */
  escalate: z
    .array(z.strictObject({ after_minutes: z.number().positive(), groups: z.array(text).min(1) }))
    .max(LIMITS.escalations)
    .optional(),
  sla_minutes: minutes.default(30),
  valid_minutes: minutes.default(15),
  on_timeout: choice(['reject']).default('reject'),
  on_reject: choice(['terminate', 'replan']).default('terminate'),
  spot_check_rate: z.number().min(0).max(1).optional(),
  passkey: z.boolean().optional(),
});

const ownRead = z.strictObject({ tool: toolName, params: expressions.default({}) });
export type OwnRead = z.output<typeof ownRead>;

const checks = z.array(z.strictObject({ check: expression, message: text }));

const target = z.strictObject({
  /** The name of the lock that a call holds from its dispatch until its outcome is known. */
  resource: expression.optional(),
  read: ownRead.optional(),
  version: expression.optional(),
  version_after: expression.optional(),
  absent_when: expression.optional(),
  preconditions: checks.default([]),
  /** Each that holds, or fails, stands at the top of the card, and approving then takes a second look. */
  warnings: z.array(z.strictObject({ when: expression, message: text })).optional(),
  before: expressions.default({}),
  summary: z.array(text).default([]),
});

const observe = z.strictObject({
  // `expression` would take a number that is out of bounds for its text.
  seconds: z.union([z.number().min(1).max(LIMITS.observeSeconds), text]),
  every_seconds: z.number().min(1).max(LIMITS.observeSeconds).optional(),
  reads: z
    .record(
      z.string().regex(/^[a-z_]\w{0,63}$/i, 'use letters, digits and "_", so that a check can name it'),
      ownRead.extend({ value: expression, label: text.optional() }),
    )
    .refine((reads) => Object.keys(reads).length > 0, 'must name a read to sample')
    .refine(
      (reads) => Object.keys(reads).length <= LIMITS.observedReads,
      `may name at most ${LIMITS.observedReads} reads`,
    ),
  benefit: checks.min(1),
  harm: checks.default([]),
  /** One that holds, such as a silenced alert, means that the samples prove nothing. */
  doubt: checks.default([]),
});

const rollback = z.strictObject({
  method: text,
  cost: text.optional(),
  tool: toolName.optional(),
  params: expressions.optional(),
});

const writtenTool = z.strictObject({
  tool: toolName.refine((tool) => !RESERVED_TOOL_NAMES.includes(tool), 'is the name of a built-in tool'),
  description: z.string().optional(),
  domain: text.optional(),
  environments,
  action: choice(TOOL_ACTIONS).default('write'),
  risk_level: choice(RISK_LEVELS).optional().meta({ default: 'critical' }),
  reversible: choice(['full', 'partial', 'none']).default('none'),
  impact_scope: choice(['single_record', 'single_domain', 'cross_domain', 'global']).default('global'),
  input_schema: jsonObject.optional(),
  /** Of the result, or of an MCP result's structured content. */
  output_schema: jsonObject.optional(),
  /** A longer result reaches the agent as an excerpt. */
  max_result_chars: z.int().min(RESULT_CHARS.least).max(RESULT_CHARS.most).optional(),
  /** A number or a list is a short form. After loading, only a tool that awaits its server's schema has any. */
  param_constraints: z.record(text, z.union([constraint, z.number(), choices])).default({}),
  /** Its result follows from its parameters alone, so a replay runs it again and compares. */
  pure: z.boolean().optional(),
  /** Names of fields, at any depth of the parameters and the result, that are masked for those who need not see them. */
  sensitive: z.array(text).optional(),
  /** Outsiders write what it returns. */
  untrusted: z.boolean().optional(),
  ignore_flags: z.array(choice(FLAG_KINDS)).optional(),
  /** The parameters that hold code, each with its language. */
  parse: z.record(text, choice(LANGUAGES)).optional(),
  /** Word prefixes, held against every simple command of a shell line. */
  commands: z.strictObject({ allow: prefixes, deny: prefixes }).optional(),
  rules: z.array(rule).default([]),
  limits: z.array(limit).default([]),
  reference: expression.optional(),
  /** The ids of the steps that a call rests on. It is blocked unless there are some, and all are in its run. */
  evidence: expression.optional(),
  suggest: expressions.default({}),
  approval_policy: approvalPolicy.prefault({}),
  side_effects: z.array(text).default([]),
  affected_count: expression.optional(),
  target: target.optional(),
  observe: observe.optional(),
  rollback: rollback.optional(),
  executor: executorSchema,
});

/** Of the calls that run without a person, none is sampled unless a rule waived their approval. */
export function defaultSpotCheckRate(required: boolean, rules: { then: string }[]): number {
  return required && rules.some(({ then }) => then === 'allow') ? 0.1 : 0;
}

type Labels = Pick<z.output<typeof writtenTool>, 'action' | 'risk_level' | 'reversible' | 'impact_scope'>;

function hasDefaultLabels({ action, risk_level, reversible, impact_scope }: Labels): boolean {
  return (
    action === 'write' && risk_level === 'critical' && reversible === 'none' && impact_scope === 'global'
  );
}

/** A loaded tool loads to the same again: `labelled: false` says that its `risk_level` is only the default. */
function withoutMark(tool: unknown): unknown {
  if (!isJsonObject(tool) || typeof tool.labelled !== 'boolean') return tool;
  const left = !tool.labelled && tool.risk_level === 'critical' ? ['labelled', 'risk_level'] : ['labelled'];
  return Object.fromEntries(Object.entries(tool).filter(([key]) => !left.includes(key)));
}

export const toolSchema = z.preprocess(withoutMark, writtenTool).transform((given) => {
  const { risk_level } = given;
  // The keys come out in one order, whether or not the level was written.
  const inOrder = Object.keys(writtenTool.shape).filter((key) => key === 'risk_level' || key in given);
  const tool = {
    ...Object.fromEntries(inOrder.map((key) => [key, undefined])),
    ...given,
    risk_level: risk_level ?? 'critical',
  };
  /** It tells a tool that is critical on purpose from one that is critical by default. */
  const mark: { labelled?: boolean } = hasDefaultLabels(tool) ? { labelled: risk_level !== undefined } : {};
  const written = tool.approval_policy;
  const least = RISK_APPROVERS[tool.risk_level];
  const required = written.required ?? (written.approvers ?? least) > 0;
  const { groups, sla_minutes, valid_minutes, on_timeout, on_reject } = written;
  const approval_policy = {
    required,
    approvers: written.approvers ?? (required ? Math.max(least, 1) : 0),
    groups,
    ...(written.escalate && { escalate: written.escalate }),
    sla_minutes,
    valid_minutes,
    on_timeout,
    on_reject,
    spot_check_rate: written.spot_check_rate ?? defaultSpotCheckRate(required, tool.rules),
    ...(written.passkey && { passkey: written.passkey as boolean }),
  };
  const executor = kindOf(tool.executor.kind).complete?.(tool.executor, tool.tool) ?? tool.executor;
  return { ...tool, ...mark, approval_policy, executor };
});

export type Tool = z.output<typeof toolSchema>;

/** Nobody has said what the tool is, so it has every strictest default. */
export function isUnlabelled(tool: Tool): boolean {
  return !tool.labelled && hasDefaultLabels(tool);
}

/** A stored tool as a person would label it. */
export function asWritten(tool: Tool): JsonObject {
  return withoutMark({ ...tool, labelled: !isUnlabelled(tool) }) as JsonObject;
}
