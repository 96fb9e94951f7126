import OpenAI from 'openai';
import { explain, Trisluice } from '../../dist/sdk/index.js';

// A plain chat agent. It names its run as the model, by which the scripted provider knows what to play.
const run = await new Trisluice().openRun();
const openai = new OpenAI();
const messages = [];
const listen = () => run.record('user', null, () => null);

for (let heard = await listen(); heard !== null; heard = await listen()) {
  messages.push({ role: 'user', content: heard });
  for (;;) {
    const [{ message }] = (await openai.chat.completions.create({ model: run.run_id, messages })).choices;
    messages.push(message);
    if (!message.tool_calls?.length) break;
    for (const { id, function: called } of message.tool_calls) {
      const call = await run.call(called.name, JSON.parse(called.arguments));
      messages.push({ role: 'tool', tool_call_id: id, content: explain(call) });
    }
  }
}
await run.finish('completed');
