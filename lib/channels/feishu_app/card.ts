import type { ChatMessage } from '@/lib/views/watch/chat-message';

const TYPES = { approve: 'primary', reject: 'danger' };

const plain = (content: string) => ({ tag: 'plain_text', content });
const button = (label: string, type: string, behavior: object) => ({
  tag: 'button',
  type,
  text: plain(label),
  behaviors: [behavior],
});

/** A card in Feishu's JSON 2.0. It reads no mention or link into `plain_text`, and only a shared card can be updated. */
export function feishuCard({ title, parts, open, choices }: ChatMessage) {
  const columns = choices.map(({ label, value }) => ({
    tag: 'column',
    width: 'auto',
    elements: [button(label, TYPES[value.kind], { type: 'callback', value })],
  }));
  const elements = parts.flatMap(({ text, url }) => [
    { tag: 'div', text: plain(text) },
    ...(url ? [button(open, 'default', { type: 'open_url', default_url: url })] : []),
  ]);
  return {
    schema: '2.0',
    config: { update_multi: true, enable_forward: false, summary: { content: title } },
    body: { elements: [...elements, ...(columns.length > 0 ? [{ tag: 'column_set', columns }] : [])] },
  };
}
