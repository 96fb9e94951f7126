import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import {
  createMcpHandler as createProtocolHandler,
  isInitializeRequest,
  isJSONRPCRequest,
} from '@modelcontextprotocol/server';
import { authenticateMcp, withChallenge } from '@/lib/auth/authenticate-mcp';
import { GateError } from '@/lib/core/errors';
import { bearerOf, problemResponse, readJson } from '@/lib/core/http';
import { newId } from '@/lib/core/ids';
import { answerFailure } from '@/lib/runtime/failure';
import type { Gate } from '@/lib/runtime/gate';
import { Cancellations } from './cancellations';
import { ListChanges } from './list-changes';
import { type McpRequest, idsNamedBy } from './request';
import { sendAnswer } from './send-answer';
import { createServer } from './server';

/** The `/api/mcp` door. Each request is authenticated and served by itself, so any node can answer it. */
export function createMcpHandler(gate: Gate): (request: Request, bindings: object) => Promise<Response> {
  const cancellations = new Cancellations(gate.db);
  const changes = new ListChanges(gate);
  const onerror = (error: Error) => gate.logger.debug({ error: error.message }, 'An MCP request was refused');

  async function serve(request: Request, { outgoing }: HttpBindings): Promise<Response> {
    const { headers, signal } = request;
    const origin = headers.get('origin');
    if (origin !== null && origin !== new URL(gate.publicUrl).origin) {
      throw new GateError('forbidden', 'Pages of another origin may not call this endpoint.');
    }
    const agent = await authenticateMcp(gate, bearerOf(request));
    if (request.method === 'GET' && headers.get('accept')?.includes('text/event-stream'))
      return changes.stream(agent, signal);
    if (request.method !== 'POST') {
      const refusal = problemResponse(
        new GateError('method_not_allowed', 'Send MCP messages by POST.'),
        gate.logger,
      );
      refusal.headers.set('allow', 'POST');
      return refusal;
    }
    const asked: McpRequest = { gate, agent, headers, signal, ...idsNamedBy(headers) };
    const message = await readJson(request);
    if (Array.isArray(message))
      throw new GateError('invalid_request', 'Send one JSON-RPC message a request, not a batch.');

    cancellations.hear(asked, message);
    const protocol = createProtocolHandler(() => createServer(asked, message, cancellations), { onerror });
    const listens = isJSONRPCRequest(message) && message.method === 'subscriptions/listen';
    const stop = listens
      ? await changes.feed(agent, signal, protocol.bus, () => void protocol.close())
      : undefined;
    const response = await protocol.fetch(request, { parsedBody: message });
    if (!response.headers.get('content-type')?.includes('event-stream')) stop?.();
    // Only a label that cancellations are matched by. Nothing is stored under it, so it outlives a restart.
    if (isInitializeRequest(message)) response.headers.set('mcp-session-id', newId('mcp'));
    await sendAnswer(response, outgoing);
    return RESPONSE_ALREADY_SENT;
  }

  return (request, bindings) =>
    serve(request, bindings as HttpBindings).catch((error: unknown) =>
      withChallenge(answerFailure(gate, error), request, gate.publicUrl),
    );
}
