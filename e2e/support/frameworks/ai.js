import { generateText, stepCountIs, streamText, tool } from 'ai';
import { convertArrayToReadableStream, MockLanguageModelV3 } from 'ai/test';
import { gateAi, resumeMessage } from 'trisluice/ai';
import { NAMES, nextTurn, perform, run, save, saved, schema, suspend } from './script.js';

function answer({ prompt, tools }) {
  const results = prompt.flatMap(({ role, content }) =>
    role === 'tool' ? content.map(({ output }) => output.value) : [],
  );
  const { calls, text } = nextTurn(
    results,
    tools.map(({ name }) => name),
  );
  return {
    content: text
      ? [{ type: 'text', text }]
      : calls.map(({ id, name, args }) => ({
          type: 'tool-call',
          toolCallId: id,
          toolName: name,
          input: JSON.stringify(args),
        })),
    finishReason: { unified: text ? 'stop' : 'tool-calls' },
    usage: { inputTokens: { total: 9, cacheRead: 4 }, outputTokens: { total: 1 } },
    warnings: [],
  };
}

const model = new MockLanguageModelV3({
  doGenerate: async (request) => answer(request),
  async doStream(request) {
    const { content, finishReason, usage } = answer(request);
    const said = (delta) => [
      { type: 'text-start', id: 't' },
      { type: 'text-delta', id: 't', delta },
      { type: 'text-end', id: 't' },
    ];
    const parts = content.flatMap((part) => (part.text ? said(part.text) : part));
    return { stream: convertArrayToReadableStream([...parts, { type: 'finish', finishReason, usage }]) };
  },
});
const tools = Object.fromEntries(
  NAMES.map((name) => [name, tool({ inputSchema: schema, execute: perform(name) })]),
);

const messages = saved ?? [{ role: 'user', content: 'Go.' }];
const options = { ...(await gateAi(run, { model, tools, suspend })), messages, stopWhen: stepCountIs(9) };
const result = await (suspend ? generateText(options) : streamText(options));
const resume = resumeMessage(await result.content);
if (resume.content.length > 0)
  save(JSON.parse(JSON.stringify([...messages, ...result.response.messages, resume])));
else console.log(await result.text);
