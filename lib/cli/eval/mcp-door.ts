import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { rewriteJson, unmarkNumbers } from '@/lib/core/exact-numbers';
import { newId } from '@/lib/core/ids';
import { type Json, objectOf } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { APP_VERSION } from '@/lib/core/version';
import { AskQuestion, ProposeCall } from '@/lib/core/wire';
import { answerOfQuestion } from '@/lib/mcp/answer';
import { ASK_HUMAN } from '@/lib/mcp/built-in-tools';
import { presentAs } from '@/lib/mcp/present-call';
import { listedTools } from '@/lib/mcp/tool-list';
import type { Attempt } from '@/lib/replay/eval/attempt';

function serverFor(attempt: Attempt): McpServer {
  const mcp = new McpServer({ name: 'trisluice', version: APP_VERSION });
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', () => ({ tools: listedTools(attempt.tools()) }));
  server.setRequestHandler('tools/call', ({ params: { name: tool, arguments: given } }) => {
    const [step_id, params] = [newId('mcp'), objectOf(given as Json)];
    if (tool === ASK_HUMAN)
      return answerOfQuestion(attempt.ask(parseInput(AskQuestion, { ...params, step_id })));
    const call = attempt.call(parseInput(ProposeCall, { step_id, tool, params }));
    const registered = attempt.policy.policy.tools.get(tool);
    const answer = presentAs(registered, { ...call, executor: registered?.spec.executor.kind });
    return server.projectCallToolResult(answer, undefined);
  });
  return mcp;
}

/** `/api/mcp`, for an agent that is an MCP client. Its calls are answered as they would be over HTTP. */
export async function answerMcp(attempt: Attempt, request: Request): Promise<Response> {
  return rewriteJson(await createMcpHandler(() => serverFor(attempt)).fetch(request), unmarkNumbers);
}
