import {
  type Client,
  InsufficientScopeError,
  isInputRequiredResult,
  ProtocolError,
  type RequestOptions,
  SdkHttpError,
  type Tool,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { isHttpRefusal, isMcpRefusal, statusOfMcpResult } from '@/lib/core/doubt';
import { LIMITS } from '@/lib/core/limits';
import type { Outcome } from '@/lib/core/outcome';
import { abilitiesOf, type Executor } from '@/lib/domain/executors/kinds';
import { type Attempt, inDoubt, type Job, OUT_OF_TIME, type Progress } from '@/lib/executors/job';
import { resultOfValue } from '@/lib/executors/result';
import { notSent, refusalIn } from '@/lib/outbound/refused';
import type { McpConnection } from './connection';
import type { McpConnections } from './connections';
import { Asker } from './elicitation';
import { NotConnected, OPERATION_ID } from './http-transport';
import { KeepAlive } from './keep-alive';
import { lacksScope } from './with-bearer';

const UNREACHABLE = notSent('target_unreachable', 'The tool’s MCP server could not be reached.');
const PROGRESS_CHARS = 500;

/** Sends one request. `more` goes into its parameters. */
export type Send = (client: Client, more: object, options: RequestOptions) => Promise<unknown>;

export function toolCall({ params: args, tool }: Job, { name }: Executor<'mcp'>): Send {
  return (client, more, options) => {
    const params = { name, arguments: args, ...more };
    if (client.getProtocolEra() !== 'modern')
      return client.request({ method: 'tools/call', params }, z.unknown(), options);
    // Only `callTool` mirrors parameters into headers, as newer servers may require. Given a definition it never
    // sends again, and with no output schema in it, it does not check the result against one.
    const inputSchema = (tool.upstream?.inputSchema ?? tool.inputSchema) as Tool['inputSchema'];
    return client.callTool(params, { ...options, toolDefinition: { name, inputSchema } });
  };
}

export function plainRequest(method: 'resources/read' | 'prompts/get', { params }: Job): Send {
  return (client, more, options) =>
    client.request({ method, params: { ...params, ...more } }, z.unknown(), options);
}

export async function callMcpServer(
  connections: McpConnections,
  job: Job,
  send: Send,
  { credentials, signal, msLeft }: Attempt,
): Promise<Outcome> {
  const { server, spec } = job.tool;
  if (!server) return UNREACHABLE;
  const { timeout_seconds } = spec.executor;
  const { maxSeconds = timeout_seconds } = abilitiesOf(spec.executor);

  const call = async (client: Client, { askers }: McpConnection): Promise<Outcome> => {
    if (msLeft() === 0) return OUT_OF_TIME;
    const serverVersion = client.getServerVersion()?.version;
    const time = new KeepAlive(timeout_seconds * 1000, msLeft(), maxSeconds * 1000, job.inFlight);
    const asker = new Asker(job, time, credentials.mask);
    function onprogress({ progress, total, message }: Progress) {
      time.alive();
      const shown = message && credentials.mask(message).slice(0, PROGRESS_CHARS).toWellFormed();
      job.inFlight?.report({ progress, total, message: shown });
    }
    // The signal fires before the SDK's own time-out, which cannot be turned off.
    const options = {
      signal: time.signal,
      timeout: maxSeconds * 1000 + 1000,
      onprogress,
      allowInputRequired: true,
    };
    const _meta = {
      [OPERATION_ID]: job.operationId,
      ...(job.traceparent && { traceparent: job.traceparent }),
    };
    const outcome = await askers
      .during(asker, () =>
        withInput((input) => send(client, { ...input, _meta }, options), asker, time.signal),
      )
      .then((result) => ofResult(job, result))
      .catch((error: unknown) => {
        if (!time.signal.aborted) return ofError(job, error);
        const late =
          time.msToMost <= 0 && maxSeconds > timeout_seconds
            ? `finish within ${maxSeconds}`
            : `answer within ${timeout_seconds}`;
        return inDoubt(job, 'timeout', `The MCP server did not ${late} s.`);
      })
      .finally(() => time.end());
    return { ...outcome, serverVersion };
  };
  return connections
    .use({ tenantId: job.tenantId, server, caller: job.caller, credentials }, signal, call)
    .catch((error: unknown) => refusalIn(error)?.outcome ?? UNREACHABLE);
}

/** The server has had a call and asked for more, and the gate could not take that call to its end. */
class Unfinished extends Error {}

/**
 * From 2026-07-28, a server asks by ending the request, which goes on in another that carries the answers.
 * That one is sent only once a person has answered, and while the call is still permitted.
 */
async function withInput(send: (input: object) => Promise<unknown>, asker: Asker, signal: AbortSignal) {
  let answer = await send({});
  for (let round = 0; isInputRequiredResult(answer); round++) {
    const { inputRequests = {}, requestState } = answer;
    const responses = [];
    for (const [key, { method, params }] of Object.entries(inputRequests)) {
      const response = method === 'elicitation/create' && (await asker.ask(params, signal));
      if (!response || response.action === 'cancel') throw new Unfinished();
      responses.push([key, response] as const);
    }
    if (responses.length === 0 || round >= LIMITS.mcpCallQuestions) throw new Unfinished();
    answer = await send({ inputResponses: Object.fromEntries(responses), requestState }).catch(
      (error: unknown) => {
        // That this request was turned away says nothing of what the first one did.
        throw new Unfinished('', { cause: error });
      },
    );
  }
  return answer;
}

function ofResult(job: Job, answer: unknown): Outcome {
  const result = resultOfValue(answer);
  switch (statusOfMcpResult(answer)) {
    case 'succeeded':
      return { status: 'succeeded', ...result };
    case 'failed':
      return { status: 'failed', code: 'target_error', reason: 'The tool reported an error.', ...result };
    case 'unknown':
      return { ...inDoubt(job, 'target_error', 'The MCP server lost the tool’s outcome.'), ...result };
  }
}

function ofError(job: Job, error: unknown): Outcome {
  if (error instanceof Unfinished)
    return inDoubt(
      job,
      'target_error',
      'The MCP server asked for input, and the call was not taken to its end.',
    );
  if (error instanceof NotConnected) return refusalIn(error)?.outcome ?? UNREACHABLE;
  if (error instanceof ProtocolError) {
    const result = resultOfValue({ content: [{ type: 'text', text: error.message }], isError: true });
    if (!isMcpRefusal(error.code, error.message))
      return {
        ...inDoubt(job, 'target_error', `The MCP server answered with error ${error.code}.`),
        ...result,
      };
    const reason = `The MCP server refused the call with error ${error.code}.`;
    return { status: 'failed', code: 'target_error', reason, ...result };
  }
  if (error instanceof InsufficientScopeError) return lacksScope(error);
  if (error instanceof SdkHttpError) {
    const httpStatus = error.status;
    const reason = `The MCP server answered with HTTP ${httpStatus}.`;
    if (isHttpRefusal(httpStatus)) return { status: 'failed', code: 'target_error', reason, httpStatus };
    return { ...inDoubt(job, 'target_error', reason), httpStatus };
  }
  return inDoubt(job, 'connection_lost', 'No usable answer came from the MCP server.');
}
