import type { ChatMessage } from '@/lib/views/watch/chat-message';

const STYLES = { approve: 'primary', reject: 'danger' } as const;

/** Slack reads no mention, link or emphasis into the `text` elements of rich text. */
export function slackMessage({ title, parts, open, choices }: ChatMessage) {
  const section = ({ text, url, strong }: ChatMessage['parts'][number]) => ({
    type: 'rich_text_section' as const,
    elements: [
      { type: 'text' as const, text: url ? `${text} ` : text, ...(strong && { style: { bold: true } }) },
      ...(url ? [{ type: 'link' as const, url, text: open }] : []),
    ],
  });
  const buttons = choices.map(({ label, value }) => ({
    type: 'button' as const,
    action_id: value.kind,
    style: STYLES[value.kind],
    text: { type: 'plain_text' as const, text: label },
    value: JSON.stringify(value),
  }));
  return {
    text: escaped(title),
    blocks: [
      ...parts.map((part) => ({ type: 'rich_text' as const, elements: [section(part)] })),
      ...(buttons.length > 0 ? [{ type: 'actions' as const, elements: buttons }] : []),
    ],
  };
}

export const escaped = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
