import { z } from 'zod';
import { LIMITS } from '@/lib/core/limits';
import { ROLES, TOOL_ACTIONS } from '@/lib/core/vocabulary';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { alertRuleSchema } from './alert-rules';
import { channelSchema } from './channels';
import {
  absolutePath,
  argumentVector,
  choice,
  environments,
  instant,
  jsonObject,
  toolName,
  headers,
  minutes,
  name,
  type NamedValues,
  text,
  variables,
} from './fields';
import { retentionSchema } from './retention';
import { type ServerOAuth, serverOAuth } from './server-oauth';
import { type Tool, toolSchema } from './tool-schema';

export type { CredentialRef, NamedValues } from './fields';
export type { Constraint, Tool } from './tool-schema';

export type RemoteServer = {
  name: string;
  environments?: string[];
  url: string;
  headers: NamedValues;
} & ServerOAuth;
export type Server =
  RemoteServer | { name: string; environments?: string[]; command: string[]; env: NamedValues; cwd?: string };

const serverSchema = z
  .strictObject({
    name,
    command: argumentVector.optional(),
    env: variables.optional(),
    cwd: absolutePath.optional(),
    url: text.optional(),
    headers: headers.optional(),
    ...serverOAuth.shape,
    environments,
  })
  .transform(({ command, env, cwd, url, headers, ...rest }, ctx): Server => {
    if (rest.oauth ? !url : (rest.oauth_client ?? rest.oauth_scopes)) {
      ctx.addIssue('"oauth" goes with "url", and "oauth_client" and "oauth_scopes" go with "oauth"');
      return z.NEVER;
    }
    if (command && !url && !headers) return { ...rest, command, env: env ?? {}, ...(cwd && { cwd }) };
    if (url && !command && !env && !cwd) return { ...rest, url, headers: headers ?? {} };
    ctx.addIssue('a server has either "command" (with "env" and "cwd") or "url" (with "headers")');
    return z.NEVER;
  });

const toolKind = z
  .strictObject({ domain: text.optional(), action: choice(TOOL_ACTIONS).optional() })
  .refine((kind) => kind.domain ?? kind.action, 'needs a domain, an action or both');
const toolGlob = z.string().regex(/^[\w.*?-]+$/, 'is neither a tool name nor a glob with * and ?');
const toolSelectors = z.array(z.union([toolGlob, toolKind]));
export type ToolSelector = z.output<typeof toolSelectors>[number];

const quota = z.int().min(1).optional();

const provider = z
  .strictObject({ url: z.url({ protocol: /^https?$/ }), credential: name.optional() })
  .optional();

const perMillion = z.number().min(0).max(1e6);
const price = z.strictObject({
  input: perMillion,
  output: perMillion,
  cached_input: perMillion.optional(),
  cache_write: perMillion.optional(),
  cache_write_1h: perMillion.optional(),
});
const modelName = z
  .string()
  .regex(/^[^*]{1,200}$|^[^*]{0,200}\*$/, 'is not a model’s name, or its start and a *');

const contextSchema = z.strictObject({
  name,
  environment: name.default('default'),
  allowed_tools: toolSelectors.default([]),
  denied_tools: toolSelectors.default([]),
  /** A tool that the agent runs itself, and that nobody has registered, goes to a person instead of being blocked. */
  ask_unregistered: z.boolean().optional(),
  /** Each lends the context one tool that its lists do not give it. */
  exemptions: z.array(z.strictObject({ tool: toolName, reason: text, until: instant })).optional(),
  /** Until then, a call that would wait for a person runs at once, and the log says what it would have needed. */
  record_mode_until: instant.optional(),
  network_egress: z
    .strictObject({
      allow: z.array(text).default([]),
      /** Which of the allowed names may resolve to a private or loopback address. */
      allow_private: z.array(text).optional(),
    })
    .prefault({}),
  quotas: z
    .strictObject({
      calls: quota,
      tokens: quota,
      turns: quota,
      cost: z.number().positive().max(1e9).optional(),
      duration_seconds: z.number().positive().max(1e9).optional(),
    })
    .prefault({}),
  /** For each key. */
  rate_limit: z.strictObject({ calls_per_minute: z.int().min(1).max(1e9) }).optional(),
  /** Where the console posts a goal to start one of this context's agents, and a goal to offer. */
  start: z.strictObject({ url: z.url({ protocol: /^https?$/ }), example: text.optional() }).optional(),
  /** Where the model proxy sends this context's requests. `url` is what the provider's own client takes as its base. */
  models: z.strictObject({ openai: provider, anthropic: provider }).optional(),
  /** By model, in US dollars for a million tokens. */
  prices: z.record(modelName, price).optional(),
  /** How many of its recorded turns people may put to the provider again. 0 turns that off. */
  ask_again_per_day: z.int().min(0).max(1e6).optional(),
  /** Who, beside admins, may connect an app to it by signing in. Any one role or group is enough. */
  connectable_by: z
    .strictObject({ roles: z.array(choice(ROLES)).optional(), groups: z.array(text).optional() })
    .optional(),
  self_approval: z.boolean().default(false),
  /** Whether approvers may allow the like of a call. They may, unless it is false. */
  grants: z.boolean().optional(),
  hold_seconds: z.number().min(0).max(LIMITS.waitSeconds).default(45),
  /** That many within the window lower an agent's level for a tool by one. 0 turns the cause off. */
  autonomy: z
    .strictObject({
      window_minutes: minutes.default(1440),
      rejections: z.int().min(0).default(3),
      bad_spot_checks: z.int().min(0).default(2),
      suspend_on_rejections: z.boolean().optional(),
    })
    .prefault({}),
});

/** Only an environment that is listed with `review: false` goes without a second admin. */
const environmentSchema = z.strictObject({ name, review: z.boolean().default(true) });

const testSchema = z.strictObject({
  context: name,
  tool: toolName,
  params: jsonObject.default({}),
  /** The working directory, as an agent would report it. */
  cwd: absolutePath.optional(),
  /** The run has read an untrusted result. */
  untrusted: z.boolean().optional(),
  expect: choice(['allowed', 'held', 'blocked']),
});
export type PolicyTest = z.output<typeof testSchema>;

/** Checks the shape and fills every default. What it gives passes through it again unchanged. */
export const configSchema = z.strictObject({
  tenant: name,
  environments: z.array(environmentSchema).optional(),
  retention: retentionSchema.optional(),
  servers: z.array(serverSchema).default([]),
  tools: z.array(toolSchema).default([]),
  contexts: z.array(contextSchema).default([]),
  channels: z.array(channelSchema).max(LIMITS.channels).optional(),
  alert_rules: z.array(alertRuleSchema).optional(),
  /** They belong to the file. The gate does not keep them. */
  tests: z.array(testSchema).optional(),
});

export type Context = z.output<typeof contextSchema>;
export type Config = Omit<z.output<typeof configSchema>, 'tests'>;

export const serverOf = ({ executor }: Tool, { servers }: Config) =>
  servers.find(({ name }) => name === abilitiesOf(executor).served?.server);

/** For editors. The loader is the judge: it also checks expressions and references, and reads enums in any case. */
export function configJsonSchema(): object {
  return {
    title: 'Trisluice configuration',
    ...z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any', target: 'draft-7' }),
  };
}
