import { Readable } from 'node:stream';
import {
  type Agent,
  type AgentOutputType,
  type FunctionTool,
  type Model,
  type ModelRequest,
  type ModelResponse,
  OpenAIProvider,
  type StreamEvent,
  Usage,
} from '@openai/agents';
import { recordStream, type StreamRecord } from './ai-stream';
import { TrisluiceError } from './errors';
import { Gatekeeper, idMender, resultFor, type AdapterOptions } from './gatekeeper';
import { Run } from './run';

function gateTool(keeper: Gatekeeper, original: FunctionTool, suspend: boolean): FunctionTool {
  const { type, name, description, parameters, strict, isEnabled, inputGuardrails, outputGuardrails } =
    original;
  return {
    type,
    name,
    description,
    parameters,
    strict,
    isEnabled,
    inputGuardrails,
    outputGuardrails,
    needsApproval: async (_context, params, id) =>
      suspend &&
      (await keeper.propose({ id, tool: name, params: params as unknown as object })).approval_id !==
        undefined,
    async invoke(context, input, { toolCall, signal } = {}) {
      const use = { id: toolCall?.callId, tool: name, params: JSON.parse(input || '{}') as object, signal };
      const local = (approved: object) => {
        const text = JSON.stringify(approved);
        return original.invoke(context, text, {
          signal,
          toolCall: toolCall && { ...toolCall, arguments: text },
        });
      };
      return resultFor(await keeper.settle(use, local));
    },
  };
}

function recordModel(run: Run, name: string, model: () => Promise<Model>): Model {
  const asked = ({ signal: _signal, tracing: _tracing, ...request }: ModelRequest) => request;
  const used = (usage?: { inputTokens: number; outputTokens: number }) => ({
    input_tokens: usage?.inputTokens,
    output_tokens: usage?.outputTokens,
  });
  function mended<Answer extends { output: ModelResponse['output'] }>(
    answer: Answer,
    { input }: ModelRequest,
  ): Answer {
    const mend = idMender(input);
    return {
      ...answer,
      output: answer.output.map((item) =>
        item.type === 'function_call' ? { ...item, callId: mend(item.callId) } : item,
      ),
    };
  }
  return {
    async getResponse(request) {
      const ask = async () => mended(await (await model()).getResponse(request), request);
      const answer = await run.model(name, asked(request), ask, {
        signal: request.signal,
        usage: ({ usage }) => used(usage),
      });
      return { ...answer, usage: new Usage(answer.usage) };
    },
    async *getStreamedResponse(request) {
      async function* events() {
        for await (const event of (await model()).getStreamedResponse(request))
          yield event.type === 'response_done'
            ? { ...event, response: mended(event.response, request) }
            : event;
      }
      const usage = ({ parts }: StreamRecord<StreamEvent>) =>
        used(parts.findLast((part) => part.type === 'response_done')?.response.usage);
      const stream = await recordStream<StreamEvent>({
        open: async () => Readable.toWeb(Readable.from(events())) as ReadableStream<StreamEvent>,
        record: (ask) =>
          run.model(name, { ...asked(request), stream: true }, ask, { signal: request.signal, usage }),
        mustWait: ({ type }) => type === 'response_done',
        stored: (part) => part,
        revived: (part) => part,
      });
      yield* stream as unknown as AsyncIterable<StreamEvent>;
    },
  };
}

/**
 * A copy of the agent that has only the function tools that it may use, each behind the gate, and whose model is
 * recorded. Gate each agent that it hands off to as well.
 */
export async function gateAgent<Context, Output extends AgentOutputType>(
  run: Run,
  agent: Agent<Context, Output>,
  { suspend = false }: AdapterOptions = {},
): Promise<Agent<Context, Output>> {
  if (agent.mcpServers.length > 0)
    throw new TrisluiceError(
      'not_configured',
      'The agent’s own MCP servers would go around the gate. Register them with it.',
    );
  const keeper = await Gatekeeper.of(run);
  const tools = agent.tools.flatMap((tool) =>
    tool.type === 'function' && keeper.allows(tool.name)
      ? gateTool(keeper, tool as FunctionTool, suspend)
      : [],
  );
  const { model } = agent;
  const recorded =
    typeof model === 'string'
      ? recordModel(run, model || 'default', () => new OpenAIProvider().getModel(model || undefined))
      : recordModel(run, model.constructor.name, async () => model);
  return agent.clone({ tools, model: recorded });
}
