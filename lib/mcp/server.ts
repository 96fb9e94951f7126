import { McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { declaresTasksExtension, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { isJsonObject, type JsonObject } from '@/lib/core/json';
import { APP_VERSION } from '@/lib/core/version';
import type { Progress } from '@/lib/executors/job';
import { placeMcpCall } from '@/lib/services/agent/conversation-run';
import { getOffering } from '@/lib/services/agent/list-offers';
import { callTool } from './call-tool';
import type { Cancellations } from './cancellations';
import { asProtocolError, asToolError } from './errors';
import { getPrompt, listPrompts, listResources, listTemplates, readResource } from './offers';
import type { McpRequest } from './request';
import { CallTasks } from './tasks';
import { toolList } from './tool-list';

const INSTRUCTIONS =
  'These tools pass through Trisluice, which may hold a call until a person approves it. An answer that says ' +
  '"pending" means that nothing has run yet: call wait_for_approval with its approval_id to get the outcome. ' +
  'Do not try to reach the same effect another way while a call is pending, or after it was refused.';

/** The requests whose answer says what the gate offers. */
const GREETINGS: unknown[] = ['initialize', 'server/discover'];

async function instructionsFor({ gate, agent }: McpRequest): Promise<string> {
  const { instructions } = await getOffering(gate, agent);
  const ofServers = [...instructions].map(
    ([server, text]) => `The server "${server}" says of its own tools:\n${text}`,
  );
  return [INSTRUCTIONS, ...ofServers].join('\n\n');
}

function withProgress(asked: McpRequest, { mcpReq }: ServerContext): McpRequest {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return asked;
  let told = -Infinity;
  function onProgress(progress: Progress) {
    // The protocol asks that it rise, and a server starts again when a call goes on after a question.
    if (progress.progress <= told) return;
    told = progress.progress;
    mcpReq
      .notify({ method: 'notifications/progress', params: { ...progress, progressToken } })
      .catch(() => undefined);
  }
  return { ...asked, onProgress };
}

/** A server for one message. */
export async function createServer(
  asked: McpRequest,
  message: unknown,
  cancellations: Cancellations,
): Promise<McpServer> {
  const tasks = new TasksExtension(new CallTasks(asked));
  const greets = isJsonObject(message) && GREETINGS.includes(message.method);
  const mcp = new McpServer(
    { name: 'trisluice', version: APP_VERSION },
    { instructions: greets ? await instructionsFor(asked) : undefined, extensions: [tasks] },
  );
  const { server } = mcp;
  const { logger } = asked.gate;
  const changing = { listChanged: true };
  server.registerCapabilities({ tools: changing, resources: changing, prompts: changing });

  const refuse = (error: unknown) => asProtocolError(error, logger);
  const watched = <Value>(context: ServerContext, work: (asked: McpRequest) => Promise<Value>) =>
    cancellations.watch(withProgress(asked, context), context.mcpReq.id, async (request) => {
      const placed = asked.runId
        ? undefined
        : await placeMcpCall(asked.gate, asked.agent, context.mcpReq._meta);
      const serve = () => work({ ...request, ...placed });
      return asked.gate.traces?.mcpRequest(asked.agent, message, asked.headers, serve) ?? serve();
    });

  server.setRequestHandler('tools/list', async () => ({ tools: await toolList(asked).catch(refuse) }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const startTask = declaresTasksExtension(context)
      ? (call: object) => tasks.create(context, { context: { call } })
      : undefined;
    const answer = await watched(context, (request) =>
      callTool(request, params.name, argumentsOf(message), startTask),
    ).catch((error: unknown) => asToolError(error, logger));
    return server.projectCallToolResult(answer, undefined);
  });
  server.setRequestHandler('resources/list', () => listResources(asked).catch(refuse));
  server.setRequestHandler('resources/templates/list', () => listTemplates(asked).catch(refuse));
  server.setRequestHandler('resources/read', ({ params }, context) =>
    watched(context, (request) => readResource(request, params.uri)).catch(refuse),
  );
  server.setRequestHandler('prompts/list', () => listPrompts(asked).catch(refuse));
  server.setRequestHandler('prompts/get', ({ params }, context) =>
    watched(context, (request) => getPrompt(request, params.name, params.arguments)).catch(refuse),
  );
  return mcp;
}

/** As they were sent. The SDK's parsed copy drops a key named `__proto__`, and parameters are never altered. */
function argumentsOf(message: unknown): JsonObject {
  const sent = isJsonObject(message) && isJsonObject(message.params) ? message.params.arguments : undefined;
  return isJsonObject(sent) ? sent : {};
}
