import { sha256 } from '@/lib/core/hash';
import { isJsonObject, type Json } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import type { Tokens } from '@/lib/core/wire-records';
import { abilitiesOf, type ExecutorKind } from '@/lib/domain/executors/kinds';
import type { Agent } from '@/lib/domain/permissions';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { ApprovalState, CallStep, QuestionStep, RunState } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import type { ModelJob } from '@/lib/outbound/models';
import type { Ending, SpanPlan } from './spans';

/*
 * The names and attributes of the spans, by OpenTelemetry's conventions for GenAI, MCP, HTTP and databases. They hold
 * names, ids, codes and counts: no parameter, result, URL's path or person.
 */

const nameIn = (value: Json | undefined) =>
  typeof value === 'string' ? value.slice(0, LIMITS.toolNameChars) : undefined;

const ofAgent = ({ tenantId, context, agent }: Pick<Agent, 'tenantId' | 'context' | 'agent'>) => ({
  'gen_ai.agent.name': agent,
  'trisluice.tenant': tenantId,
  'trisluice.context': context,
});

function ofServer(url: string | undefined) {
  if (!url || !URL.canParse(url)) return {};
  const { hostname, port, protocol } = new URL(url);
  return { 'server.address': hostname, 'server.port': Number(port) || (protocol === 'https:' ? 443 : 80) };
}

export const httpRequestSpan = (agent: Agent, method: string, route: string, headers: Headers): SpanPlan => ({
  name: `${method} ${route}`,
  kind: 'SERVER',
  parent: headers.get('traceparent'),
  attributes: { 'http.request.method': method, 'http.route': route, ...ofAgent(agent) },
});

const MCP_NAMES: Record<string, (name?: string) => object> = {
  'tools/call': (name) => ({ 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': name }),
  'prompts/get': (name) => ({ 'gen_ai.prompt.name': name }),
};

function ofMcp(method: string, name?: string): Pick<SpanPlan, 'name' | 'attributes'> {
  return {
    name: name ? `${method} ${name}` : method,
    attributes: { 'mcp.method.name': method, ...MCP_NAMES[method]?.(name) },
  };
}

/** The message's own `traceparent` is its parent, and that of the HTTP request which carried it a link. */
export function mcpRequestSpan(agent: Agent, message: unknown, headers: Headers): SpanPlan {
  const { method, params, id } = isJsonObject(message) ? message : {};
  const { name, _meta } = isJsonObject(params) ? params : {};
  const named = ofMcp(String(method), nameIn(name));
  return {
    name: named.name,
    kind: 'SERVER',
    parent: isJsonObject(_meta) ? _meta.traceparent : undefined,
    link: headers.get('traceparent'),
    attributes: {
      ...named.attributes,
      ...ofAgent(agent),
      'jsonrpc.request.id': nameIn(String(id)),
      'mcp.protocol.version': nameIn(headers.get('mcp-protocol-version')),
      'network.transport': 'tcp',
      'network.protocol.name': 'http',
    },
  };
}

/** A step from its first event. Its ids follow from which step it is. */
export function stepSpan(
  { tenantId, runId }: RunRef,
  run: RunState,
  step: CallStep | QuestionStep,
): SpanPlan {
  const common = {
    kind: 'INTERNAL',
    from: step.created_at,
    seed: sha256(JSON.stringify([tenantId, runId, step.step_id, step.created_at])),
  } as const;
  const attributes = {
    ...ofAgent({ tenantId, ...run }),
    'gen_ai.conversation.id': runId,
    'trisluice.environment': run.environment,
    'trisluice.step_id': step.step_id,
  };
  if (step.kind === 'question') return { ...common, name: 'wait_for_answer', attributes };
  return {
    ...common,
    name: `execute_tool ${step.tool}`,
    attributes: {
      ...attributes,
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': step.tool,
      'gen_ai.tool.call.id': step.origin?.step_id ?? step.step_id,
      'trisluice.risk_level': step.risk_level,
    },
  };
}

const NO_ERROR = ['succeeded', 'answered', 'edited'];

export function stepEnding(step: CallStep | QuestionStep, at: string): Ending {
  const { code, dispatch, grant } = step.kind === 'call' ? step : ({} as Partial<CallStep>);
  return {
    at,
    error: !NO_ERROR.includes(step.status) && (code ?? step.status),
    attributes: {
      'trisluice.status': step.status,
      'trisluice.operation_id': dispatch?.operation_id,
      'trisluice.grant_id': grant?.grant_id,
    },
  };
}

export const approvalSpan = (approval: ApprovalState): SpanPlan => ({
  name: 'wait_for_approval',
  kind: 'INTERNAL',
  from: approval.requested_at,
  attributes: {
    'trisluice.approval_id': approval.approval_id,
    'trisluice.status': approval.status,
    'trisluice.approvers_required': approval.approvers_required,
    'trisluice.votes': approval.votes.length,
    'trisluice.escalated': approval.escalated !== undefined && approval.escalated.length > 0,
  },
});

type Sending = (tool: CompiledTool) => Pick<SpanPlan, 'name' | 'attributes'>;

const toMcp =
  (method: string): Sending =>
  ({ spec, server }) => {
    const { name, attributes } = ofMcp(method, abilitiesOf(spec.executor).served?.name);
    const url = server && 'url' in server ? server.url : undefined;
    return {
      name,
      attributes: { ...attributes, ...ofServer(url), 'network.transport': url ? 'tcp' : 'pipe' },
    };
  };

const plain: Sending = ({ spec }) => ({ name: `run ${spec.tool}`, attributes: {} });

const SENDINGS: Record<ExecutorKind, Sending> = {
  http({ spec: { executor } }) {
    const method = 'method' in executor ? executor.method : 'HTTP';
    return {
      name: method,
      attributes: { 'http.request.method': method, ...ofServer(abilitiesOf(executor).url) },
    };
  },
  mcp: toMcp('tools/call'),
  resources: toMcp('resources/read'),
  prompts: toMcp('prompts/get'),
  sql: ({ spec }) => ({
    name: 'postgresql',
    attributes: { 'db.system.name': 'postgresql', ...ofServer(abilitiesOf(spec.executor).url) },
  }),
  command: plain,
  agent: plain,
};

export const targetSpan = (tool: CompiledTool): SpanPlan => ({
  ...SENDINGS[tool.spec.executor.kind](tool),
  kind: 'CLIENT',
});

export const modelSpan = (
  { tenantId, caller, endpoint, upstream }: ModelJob,
  model: string,
  stream: boolean,
): SpanPlan => ({
  name: `chat ${model}`.trim(),
  kind: 'CLIENT',
  attributes: {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': endpoint.provider,
    'gen_ai.request.model': model || undefined,
    'gen_ai.request.stream': stream || undefined,
    'gen_ai.conversation.id': caller.runId,
    'trisluice.tenant': tenantId,
    ...ofServer(upstream.url),
  },
});

export const usageOf = (tokens: Tokens) => ({
  'gen_ai.usage.input_tokens': tokens.input_tokens,
  'gen_ai.usage.output_tokens': tokens.output_tokens,
  'gen_ai.usage.cache_read.input_tokens': tokens.cached_input_tokens,
  'gen_ai.usage.cache_creation.input_tokens': tokens.cache_write_tokens,
});
