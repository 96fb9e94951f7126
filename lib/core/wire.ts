import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject } from './json';
import { LIMITS } from './limits';
import {
  APPROVAL_STATUSES,
  CALL_CODES,
  CALL_STATUSES,
  FLAG_KINDS,
  EFFECT_VERDICTS,
  RATINGS,
  RISK_LEVELS,
  RUN_STATUSES,
  type CallCode,
} from './vocabulary';
import { Assertion } from './wire-passkeys';

const ID_RULE = `must be 1 to ${LIMITS.idChars} of A-Z a-z 0-9 _ . : - and start with a letter or digit`;
export const id = z
  .string()
  .max(LIMITS.idChars, { error: ID_RULE, abort: true })
  .regex(/^[A-Za-z0-9][A-Za-z0-9_.:-]*$/, ID_RULE);
/** For what is compared with a column: PostgreSQL refuses a NUL. */
export const searchText = z
  .string()
  .max(LIMITS.searchChars)
  .regex(/^[^\0]*$/, 'must not hold a NUL');
/** For a time that is compared with a column: PostgreSQL has no year 0, and refuses an endless fraction. */
export const searchTime = z.iso
  .datetime({ offset: true })
  .refine(
    (time) => /^(19[7-9]|[2-9])/.test(new Date(time).toJSON() ?? ''),
    'must be in the years 1970 to 9999',
  )
  .overwrite((time) => new Date(time).toJSON() ?? time);
export const text = z.string().max(LIMITS.textChars);

// These pass their value through untouched: a copy would drop a key named `__proto__`.
export const json = z.unknown() as z.ZodType<Json>;
export const jsonObject = z
  .unknown()
  .refine(isJsonObject, 'must be a JSON object')
  .meta({ type: 'object' }) as z.ZodType<JsonObject>;

export const Page = z.object({
  cursor: z.string().max(1024).optional(),
  limit: z.coerce.number().int().min(1).max(LIMITS.pageItems).default(100),
});
export interface List<Item> {
  items: Item[];
  next_cursor: string | null;
  /** On a search for text: older runs are still being indexed. */
  incomplete?: true;
}

export const listOf = (item: z.ZodType) =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() });

export const Wait = z.object({
  wait: z.coerce.number().min(0).max(LIMITS.waitSeconds).default(0),
  /** The agent answers approvers' questions, so a new one ends its wait for a call. */
  questions: z.stringbool().optional(),
});

export const OpenRun = z.strictObject({
  run_id: id.optional(),
  goal: text.optional(),
  env: jsonObject
    .refine(
      (env) => JSON.stringify(env).length <= LIMITS.envChars,
      `must be at most ${LIMITS.envChars} characters of JSON`,
    )
    .optional(),
  on_behalf_of: text.optional(),
  parent_run_id: id.optional(),
  /** A secret that the agent mixes into step ids which it derives from content. A resumption gives it back, until an erasure. */
  step_salt: id.optional(),
  /** The new run has the answers of that run's steps before `step_id`, and is live from there. */
  fork: z.strictObject({ run_id: id, step_id: id }).optional(),
});

export const FinishRun = z.strictObject({
  status: z.enum(['completed', 'failed', 'cancelled']),
  output: json.optional(),
});

export const RunStatusAnswer = z.object({ run_id: id, status: z.enum(RUN_STATUSES) });

export const ProposeCall = z.strictObject({
  step_id: id,
  tool: z
    .string()
    .min(1)
    .max(200)
    .regex(/^\P{Cc}+$/u, 'must not hold control characters'),
  params: jsonObject.default({}),
  reason: text.optional(),
  suggested_params: jsonObject.optional(),
  evidence: z.array(id).max(LIMITS.evidenceSteps).optional(),
  /** Holds the call for a person even if policy would let it run. */
  require_approval: z.boolean().optional(),
  /** The directory in which the agent will run a shell line. */
  cwd: z.string().min(1).max(4096).optional(),
  /** The machine that the agent runs on. */
  host: z.string().min(1).max(255).optional(),
  /** By parameter, the text of a file that its value replaces, or null if there is no such file. */
  before: z.record(z.string(), z.string().nullable()).optional(),
  claim_id: id.optional(),
});

export const ClaimCall = z.strictObject({ claim_id: id, params: jsonObject });

const words = text.regex(/\S/, 'must not be empty');
export const Words = z.strictObject({ text: words });
export const Reply = z.strictObject({ question_id: id, text: words });

export const ReportOutcome = z.strictObject({
  claim_id: id,
  status: z.enum(['succeeded', 'failed', 'unknown']),
  result: json.optional(),
  /** The result was too large for a request, and `result` is its start. */
  result_cut: z.boolean().optional(),
});

/** A value that an edit added has no `from`; one that it removed has no `to`. */
export const Change = z.object({ path: z.string(), from: json.optional(), to: json.optional() });
export type Change = z.infer<typeof Change>;

export const Call = z.object({
  run_id: id,
  step_id: id,
  status: z.enum(CALL_STATUSES),
  tool: z.string(),
  params: jsonObject,
  action_hash: z.string(),
  approval_id: z.string().optional(),
  approval_url: z.string().optional(),
  expires_at: z.string().optional(),
  /** What an approver has asked about this pending call, until the agent has replied. */
  question: z.object({ question_id: z.string(), text: z.string(), by: z.string() }).optional(),
  /** The grant that let it run, and who gave that. */
  grant: z.object({ grant_id: z.string(), by: z.string() }).optional(),
  operation_id: z.string().optional(),
  result: json.optional(),
  result_cut: z.boolean().optional(),
  /** `result` is an excerpt. The call's `/result` route pages through the whole. */
  result_excerpt: z.boolean().optional(),
  code: z.enum(Object.keys(CALL_CODES) as CallCode[]).optional(),
  reason: z.string().optional(),
  edited: z
    .object({ by: z.string(), step_id: id, changes: z.array(Change), reason: z.string().optional() })
    .optional(),
  repeated: z.boolean().optional(),
  /** On an `unknown` call: the gate is still trying to find out. Without it, the call waits for a person. */
  reconciling: z.boolean().optional(),
  /** For a tool with `observe`, once the call has succeeded. The verdict comes when the window ends. */
  observation: z.object({ until: z.string(), verdict: z.enum(EFFECT_VERDICTS).optional() }).optional(),
  /** True when the request's own `claim_id` holds the call: run the tool now, then report the outcome. */
  claimed: z.boolean().optional(),
});
export type Call = z.infer<typeof Call>;

export const AgentTool = z.object({
  tool: z.string(),
  description: z.string().optional(),
  action: z.string(),
  risk_level: z.enum(RISK_LEVELS),
  input_schema: jsonObject,
  output_schema: jsonObject.optional(),
  executed_by: z.enum(['gate', 'agent']),
});
export type AgentTool = z.infer<typeof AgentTool>;

export const AskQuestion = z.strictObject({
  step_id: id,
  question: text.min(1),
  choices: z.array(z.string().min(1).max(500)).min(1).max(50).optional(),
  /** With choices, whether another answer may be typed. */
  free_text: z.boolean().optional(),
  timeout_minutes: z.number().positive().max(43_200).default(60),
});

export const Question = z.object({
  run_id: id,
  step_id: id,
  status: z.enum(['pending', 'answered', 'expired', 'cancelled']),
  question: z.string(),
  choices: z.array(z.string()).optional(),
  free_text: z.boolean(),
  /** The MCP server that asks, and the tool that it is running. */
  from: z.object({ server: z.string(), tool: z.string() }).optional(),
  /** The JSON Schema of an object. The answer is such an object as JSON text, or `decline`. */
  form: jsonObject.optional(),
  expires_at: z.string(),
  answer: z.string().optional(),
  answered_by: z.string().optional(),
});
export type Question = z.infer<typeof Question>;

const decision = { action_hash: z.string().max(100), reason: text.optional() };
const GrantRequest = z
  .strictObject({
    minutes: z.number().positive().optional(),
    run: z.literal(true).optional(),
    /** Of what the approver was told that it covers. */
    scope_hash: z
      .string()
      .regex(/^[0-9a-f]{64}$/, 'must be 64 lower-case hex digits')
      .optional(),
  })
  .refine(({ minutes, run }) => minutes ?? run, 'needs minutes, or run: true');
export type GrantRequest = z.infer<typeof GrantRequest>;

export const Decide = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('approve'),
    ...decision,
    grant: GrantRequest.optional(),
    passkey: Assertion.optional(),
  }),
  z.strictObject({
    kind: z.literal('reject'),
    ...decision,
    then: z.enum(['replan', 'terminate']).optional(),
  }),
  z.strictObject({
    kind: z.literal('edit'),
    ...decision,
    params: jsonObject,
    /** From a preview of these parameters. Without it, the target must be as the original request showed it. */
    target_version: z.string().max(100).optional(),
  }),
]);
export type Decide = z.infer<typeof Decide>;

export const Approval = z.object({
  approval_id: z.string(),
  status: z.enum(APPROVAL_STATUSES),
  run_id: id,
  step_id: id,
  agent: z.string(),
  context: z.string(),
  environment: z.string(),
  tool: z.string(),
  risk_level: z.enum(RISK_LEVELS),
  params: jsonObject,
  action_hash: z.string(),
  approvers_required: z.number(),
  passkey_required: z.literal(true).optional(),
  groups: z.array(z.string()),
  decisions: z.array(
    z.object({
      kind: z.enum(['approve', 'reject', 'edit']),
      by: z.string(),
      at: z.string(),
      reason: z.string().optional(),
      /** Whose right it was cast under, if not the voter's own, and the group that an escalation had let in. */
      stand_in_for: z.string().optional(),
      escalated_to: z.string().optional(),
    }),
  ),
  /** The groups that it has been escalated to, and while it is pending, the escalations to come. */
  escalated: z.array(z.string()),
  escalate: z.array(z.object({ at: z.string(), groups: z.array(z.string()) })),
  /** A comment, a question or a reply that was erased has no text. */
  comments: z.array(
    z.object({ by: z.string(), at: z.string(), text: z.string().optional(), mentions: z.array(z.string()) }),
  ),
  looking: z.array(z.object({ by: z.string(), at: z.string() })),
  questions: z.array(
    z.object({
      question_id: z.string(),
      by: z.string(),
      at: z.string(),
      text: z.string().optional(),
      delivered_at: z.string().optional(),
      reply: z.string().optional(),
      replied_at: z.string().optional(),
    }),
  ),
  requested_at: z.string(),
  expires_at: z.string(),
  closed_at: z.string().optional(),
  /** Where the call stands now. After an edit it is `edited`, and `replaced_by` names the step that took over. */
  call_status: z.enum([...CALL_STATUSES, 'edited']),
  replaces: id.optional(),
  replaced_by: id.optional(),
  side_effects: z.array(z.string()),
  /** What deserves a second look. It is empty for an ordinary request. */
  flags: z.array(z.object({ kind: z.enum(FLAG_KINDS), param: z.string().optional(), message: z.string() })),
  /** The grant that was given with its approval, or that freed it. */
  grant_id: z.string().optional(),
  /** What the call's shell or SQL would do. An effect that is not `free` is why a person is asked. */
  effects: z.array(z.object({ kind: z.string(), text: z.string(), free: z.boolean() })).optional(),
  /** Of a `sql` write. `count` is the rows of its own table, and is left out if there can be no preview. */
  preview: z.looseObject({ count: z.number().optional() }).optional(),
});
export type Approval = z.infer<typeof Approval>;

export const ResolveOperation = z.strictObject({
  outcome: z.enum(['applied', 'not_applied']),
  reason: text.min(1),
});

export const RollBackOperation = z.strictObject({
  reason: text.min(1),
  /** Proposes it anew if the last rollback ended without taking effect. */
  again: z.boolean().optional(),
});

export const CloseTask = z.strictObject({ reason: text.min(1) });

export const RunSummary = RunStatusAnswer.extend({
  agent: z.string(),
  context: z.string(),
  environment: z.string(),
  /** It gathers a key's MCP calls that name no run. */
  implicit: z.boolean(),
  parent_run_id: id.optional(),
  forked_from: z.object({ run_id: id, step_id: id }).optional(),
  goal: z.string().optional(),
  on_behalf_of: z.string().optional(),
  started_at: z.string(),
  active_at: z.string(),
  ended_at: z.string().optional(),
  key_held_until: z.string().optional(),
  steps: z.number(),
  open_steps: z.number(),
  rating: z.enum(RATINGS).optional(),
  calls: z.number(),
  /** In US dollars, of the turns whose cost is known. */
  cost: z.number().optional(),
  unpriced_turns: z.number().optional(),
});
export type RunSummary = z.infer<typeof RunSummary>;
