import { z } from 'zod';
import { isJsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { argumentVector, choice, headers, json, name, text, variables } from './fields';

const seconds = z.number().positive().max(86_400);

const httpExecutor = z.strictObject({
  kind: z.literal('http'),
  method: choice(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).default('POST'),
  url: text,
  /** Sent as `Authorization: Bearer`, unless one of `headers` names it. */
  credential: name.optional(),
  headers: headers.default({}),
  body: json.optional(),
  timeout_seconds: seconds.default(30),
  idempotent: z.boolean().default(false),
  /** Has an `{operation_id}` hole. Its 200 is the outcome of a write whose answer was lost. */
  lookup_url: text.optional(),
});

const mcpExecutor = z.strictObject({
  kind: z.literal('mcp'),
  server: name,
  name: text.optional(),
  timeout_seconds: seconds.default(30),
});

const path = z.string().startsWith('/', 'must be an absolute path');

const commandExecutor = z.strictObject({
  kind: z.literal('command'),
  /** Arguments take `{{CEL}}` holes. The program does not. */
  command: argumentVector,
  stdin: z.string().optional(),
  env: variables.default({}),
  cwd: path.optional(),
  read_paths: z.array(path).default([]),
  write_paths: z.array(path).default([]),
  cpu_seconds: z.int().min(1).max(86_400).default(10),
  memory_mb: z.int().min(16).max(1_048_576).default(512),
  output_bytes: z.int().min(1).max(LIMITS.resultBytes).default(1_048_576),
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
  z.discriminatedUnion('kind', [httpExecutor, mcpExecutor, commandExecutor, agentExecutor]),
);

export type HttpExecutor = z.output<typeof httpExecutor>;
/** `name` is the tool's name on its server. */
export type McpExecutor = Required<z.output<typeof mcpExecutor>>;
export type CommandExecutor = z.output<typeof commandExecutor>;
export type AgentExecutor = z.output<typeof agentExecutor>;
export type Executor = HttpExecutor | McpExecutor | CommandExecutor | AgentExecutor;
