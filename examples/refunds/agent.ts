import { explain, type Run } from 'trisluice/sdk';
import { type Message, type Order, scriptedModel } from './model';

export const PROMPT = 'You handle refunds for a kitchen shop. Look the order up first.';
export const MENDED_PROMPT = `${PROMPT}\nRefund only the items that the customer complains of.`;

const ITEMS = [
  { name: 'teapot', price: 64 },
  { name: 'mug', price: 18 },
  { name: 'tray', price: 27 },
];

export const CONFIG = {
  tools: [
    { tool: 'find_order', action: 'read', risk_level: 'low', executor: { kind: 'agent' } },
    {
      tool: 'refund_order',
      risk_level: 'high',
      reversible: 'partial',
      side_effects: ['Pays {{params.amount}} EUR back for order {{params.order}}'],
      approval_policy: { on_reject: 'replan' },
      executor: { kind: 'agent' },
    },
  ],
  contexts: [{ name: 'refunds', environment: 'prod', allowed_tools: ['find_order', 'refund_order'] }],
};

/** `listen` gives what the customer says next, or null once they have gone. In a test that comes from the record. */
export async function serveCustomer(
  run: Run,
  prompt: string,
  listen: () => Promise<string | null>,
): Promise<void> {
  const findOrder = run.wrap('find_order', ({ order }: { order: string }): Order => ({
    order,
    items: ITEMS,
  }));
  const refund = run.wrap('refund_order', () => ({ refunded: true }));
  const messages: Message[] = [{ role: 'system', content: prompt }];
  for (let heard = run.goal ?? null; heard !== null; heard = await run.record('user', null, listen)) {
    messages.push({ role: 'user', content: heard });
    for (;;) {
      const [{ message }] = (await run.model('scripted', { messages }, () => scriptedModel(messages)))
        .choices;
      messages.push(message);
      const [asked] = message.tool_calls ?? [];
      if (!asked) break;
      const tool = asked.function.name === 'find_order' ? findOrder : refund;
      const call = await tool(JSON.parse(asked.function.arguments) as { order: string });
      const content =
        call.status === 'succeeded' && call.result ? JSON.stringify(call.result) : explain(call);
      messages.push({ role: 'tool', tool_call_id: asked.id, content });
    }
  }
  await run.finish('completed', messages.at(-1)?.content);
}
