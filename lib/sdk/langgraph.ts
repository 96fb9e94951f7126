import { AIMessage, type BaseMessage, ToolMessage, type UsageMetadata } from '@langchain/core/messages';
import type { StructuredToolInterface } from '@langchain/core/tools';
import { Gatekeeper, idMender, type AdapterOptions } from './gatekeeper';
import { gateTool } from './langgraph-tool';
import { Run } from './run';

/** A message's own id is drawn at random, so it is no part of what was asked. */
function plain(message: BaseMessage) {
  const { type: role, content, name } = message;
  if (ToolMessage.isInstance(message)) return { role, content, name, tool_call_id: message.tool_call_id };
  return { role, content, tool_calls: AIMessage.isInstance(message) ? message.tool_calls : undefined };
}

/** `tools` go to `bindTools`, a `ToolNode` or `createAgent`. Every call of the model goes through `recordModel`. */
export async function gateGraph(
  run: Run,
  { tools, suspend = false }: { tools: StructuredToolInterface[] } & AdapterOptions,
) {
  const keeper = await Gatekeeper.of(run);

  /** Asks once. On resuming and in replay, the recorded answer comes back. */
  async function recordModel(
    messages: BaseMessage[],
    ask: () => Promise<AIMessage> | AIMessage,
    name = 'model',
  ): Promise<AIMessage> {
    const request = { messages: messages.map(plain) };
    async function answer() {
      const { id, content, tool_calls, usage_metadata, additional_kwargs, response_metadata } = await ask();
      const mend = idMender(request);
      const calls = tool_calls?.map((call) => ({ ...call, id: mend(call.id) }));
      return { id, content, tool_calls: calls, usage_metadata, additional_kwargs, response_metadata };
    }
    const usage = ({ usage_metadata }: { usage_metadata?: unknown }) => {
      const {
        input_tokens,
        output_tokens,
        input_token_details: cache,
      } = (usage_metadata ?? {}) as Partial<UsageMetadata>;
      return {
        input_tokens,
        output_tokens,
        cached_input_tokens: cache?.cache_read ?? undefined,
        cache_write_tokens: cache?.cache_creation ?? undefined,
      };
    };
    return new AIMessage(
      await run.model<Awaited<ReturnType<typeof answer>>>(name, request, answer, { usage }),
    );
  }

  return {
    tools: tools.filter(({ name }) => keeper.allows(name)).map((each) => gateTool(keeper, each, suspend)),
    recordModel,
  };
}
