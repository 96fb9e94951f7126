import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { Command, MemorySaver } from '@langchain/langgraph';
import { AIMessage, createAgent, createMiddleware, tool } from 'langchain';
import { gateGraph } from 'trisluice/langgraph';
import { NAMES, nextTurn, perform, run, save, saved, schema, suspend } from './script.js';

class Scripted extends BaseChatModel {
  _llmType() {
    return 'scripted';
  }

  bindTools(tools) {
    this.offered = tools.map(({ name }) => name);
    return this;
  }

  async _generate(messages) {
    const { calls, text = '' } = nextTurn(
      messages.filter(({ type }) => type === 'tool').map(({ content }) => content),
      this.offered,
    );
    const usage_metadata = {
      input_tokens: 9,
      output_tokens: 1,
      total_tokens: 10,
      input_token_details: { cache_read: 4 },
    };
    return {
      generations: [{ text, message: new AIMessage({ content: text, tool_calls: calls, usage_metadata }) }],
    };
  }
}

const { tools, recordModel } = await gateGraph(run, {
  tools: NAMES.map((name) => tool(perform(name), { name, schema })),
  suspend,
});
const recording = createMiddleware({
  name: 'trisluice',
  wrapModelCall: (request, ask) => recordModel(request.messages, () => ask(request)),
});
const checkpointer = Object.assign(new MemorySaver(), saved);
const agent = createAgent({ model: new Scripted({}), tools, middleware: [recording], checkpointer });

const input = saved ? new Command({ resume: true }) : { messages: [{ role: 'user', content: 'Go.' }] };
const result = await agent.invoke(input, { configurable: { thread_id: 'thread' } });
if (result.__interrupt__) save({ storage: checkpointer.storage, writes: checkpointer.writes });
else console.log(result.messages.at(-1).content);
