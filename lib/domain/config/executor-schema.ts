import { z } from 'zod';
import { isJsonObject } from '@/lib/core/json';
import { choice, headers, json, name, text } from './fields';

const seconds = z.number().positive().max(86_400);

const httpExecutor = z.strictObject({
  kind: z.literal('http'),
  method: choice(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).default('POST'),
  url: text,
  headers: headers.default({}),
  body: json.optional(),
  timeout_seconds: seconds.default(30),
  idempotent: z.boolean().default(false),
});

const mcpExecutor = z.strictObject({
  kind: z.literal('mcp'),
  server: name,
  name: text.optional(),
  timeout_seconds: seconds.default(30),
});

const agentExecutor = z.strictObject({
  kind: z.literal('agent'),
  /** From the claim to the outcome. */
  timeout_seconds: seconds.default(300),
});

export const executorSchema = z.preprocess(
  (value) =>
    isJsonObject(value) && typeof value.kind === 'string'
      ? { ...value, kind: value.kind.toLowerCase() }
      : value,
  z.discriminatedUnion('kind', [httpExecutor, mcpExecutor, agentExecutor]),
);

export type HttpExecutor = z.output<typeof httpExecutor>;
/** `name` is the tool's name on its server. */
export type McpExecutor = Required<z.output<typeof mcpExecutor>>;
export type AgentExecutor = z.output<typeof agentExecutor>;
export type Executor = HttpExecutor | McpExecutor | AgentExecutor;
