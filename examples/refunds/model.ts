export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | null;
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface Order {
  order: string;
  items: { name: string; price: number }[];
}

/**
 * Stands in for a model, in the form of a chat completion. Like a hasty one, it refunds the whole order, unless its
 * prompt or a person has told it to refund "only" what is concerned.
 */
export function scriptedModel(messages: Message[]): { choices: [{ message: Message }] } {
  const textOf = (...roles: Message['role'][]) =>
    messages.flatMap(({ role, content }) => (roles.includes(role) && content) || []).join('\n');
  const say = (content: string): Message => ({ role: 'assistant', content });
  const call = (name: string, params: object): Message => ({
    role: 'assistant',
    content: null,
    tool_calls: [
      {
        id: `call_${messages.length}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(params) },
      },
    ],
  });

  function next(): Message {
    const [order] = /\bK-\d+/.exec(textOf('user')) ?? [];
    if (!order) return say('I am sorry about that. What is your order’s number?');
    const [found, ...refunds] = messages
      .filter(({ role }) => role === 'tool')
      .map(({ content }) => content ?? '');
    if (!found) return call('find_order', { order });
    if (!found.startsWith('{') || (refunds.length > 1 && !refunds.at(-1)?.startsWith('{')))
      return say('I cannot do that, so a colleague will write to you.');
    if (refunds.at(-1)?.startsWith('{')) return say('Your refund is on its way.');
    const isCareful = /\bonly\b/i.test(textOf('system', 'tool'));
    const items = (JSON.parse(found) as Order).items.filter(
      ({ name }) => !isCareful || textOf('user').includes(name),
    );
    return call('refund_order', { order, amount: items.reduce((sum, { price }) => sum + price, 0) });
  }
  return { choices: [{ message: next() }] };
}
