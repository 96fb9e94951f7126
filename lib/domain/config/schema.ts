import { z } from 'zod';
import { LIMITS } from '@/lib/core/limits';
import { environments, headers, minutes, name, text } from './fields';
import { toolSchema } from './tool-schema';

export type { AgentExecutor, Executor, HttpExecutor, McpExecutor } from './executor-schema';
export type { Constraint, Tool } from './tool-schema';

export type Server = { name: string; environments?: string[] } & (
  { command: string[]; env: Record<string, string> } | { url: string; headers: Record<string, string> }
);

const serverSchema = z
  .strictObject({
    name,
    command: z
      .array(z.string())
      .refine((words) => Boolean(words[0]), 'must start with a program')
      .optional(),
    env: z.record(z.string().regex(/^[^=]+$/, 'is not a variable name'), z.string()).optional(),
    url: text.optional(),
    headers: headers.optional(),
    environments,
  })
  .transform(({ command, env, url, headers, ...rest }, ctx): Server => {
    if (command && !url && !headers) return { ...rest, command, env: env ?? {} };
    if (url && !command && !env) return { ...rest, url, headers: headers ?? {} };
    ctx.addIssue('a server has either "command" (with "env") or "url" (with "headers")');
    return z.NEVER;
  });

const toolGlobs = z.array(z.string().regex(/^[\w.*?-]+$/, 'is neither a tool name nor a glob with * and ?'));

const contextSchema = z.strictObject({
  name,
  environment: name.default('default'),
  allowed_tools: toolGlobs.default([]),
  denied_tools: toolGlobs.default([]),
  network_egress: z.strictObject({ allow: z.array(text).default([]) }).prefault({}),
  quotas: z.strictObject({ calls: z.int().min(1).optional() }).prefault({}),
  self_approval: z.boolean().default(false),
  hold_seconds: z.number().min(0).max(LIMITS.waitSeconds).default(45),
  /** That many within the window lower an agent's level for a tool by one. 0 turns the cause off. */
  autonomy: z
    .strictObject({
      window_minutes: minutes.default(1440),
      rejections: z.int().min(0).default(3),
      bad_spot_checks: z.int().min(0).default(2),
    })
    .prefault({}),
});

/** Checks the shape and fills every default. What it gives passes through it again unchanged. */
export const configSchema = z.strictObject({
  tenant: name,
  servers: z.array(serverSchema).default([]),
  tools: z.array(toolSchema).default([]),
  contexts: z.array(contextSchema).default([]),
});

export type Context = z.output<typeof contextSchema>;
export type Config = z.output<typeof configSchema>;
