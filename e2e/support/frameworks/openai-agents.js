import { Agent, Runner, RunState, tool, Usage } from '@openai/agents';
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from '@openai/agents/testing';
import { gateAgent } from 'trisluice/openai-agents';
import { NAMES, nextTurn, perform, run, save, saved, schema, suspend } from './script.js';

const respond = modelResponder(({ request: { input, tools } }) => {
  const results = [input]
    .flat()
    .flatMap(({ type, output }) => (type === 'function_call_result' ? output.text : []));
  const { calls, text } = nextTurn(
    results,
    tools.map(({ name }) => name),
  );
  const output = text
    ? [assistantMessage(text)]
    : calls.map(({ id, name, args }) => ({
        ...functionCall(name, args, { callId: 'any' }),
        id: undefined,
        callId: id,
      }));
  return {
    output,
    usage: new Usage({ inputTokens: 9, outputTokens: 1, inputTokensDetails: { cached_tokens: 4 } }),
  };
});
const tools = NAMES.map((name) =>
  tool({ name, description: name, parameters: schema, execute: perform(name) }),
);
const agent = await gateAgent(
  run,
  new Agent({ name: 'test', model: new ScriptedModel(Array(9).fill(respond)), tools }),
  { suspend },
);

const state = saved && (await RunState.fromString(agent, saved));
for (const item of state?.getInterruptions() ?? []) state.approve(item);
const result = await new Runner({ tracingDisabled: true }).run(agent, state ?? 'Go.', { stream: !suspend });
await result.completed;
if (result.interruptions.length > 0) save(result.state.toString());
else console.log(result.finalOutput);
