import { expect, test } from 'vitest';
import { messageFor } from './notice-words';

const TO = { tenant: 't', locale: 'zh', publicUrl: 'https://gate.example', now: 0 };

test('a digest of long names fits the smallest service, and says how many it left out', () => {
  const address = `${'a'.repeat(60)}@${'b'.repeat(60)}.example`;
  const mention = {
    type: 'approval.mentioned',
    path: '/approvals/a',
    by: address,
    mentioned: Array(9).fill(address),
    tool: 't'.repeat(128),
    agent: 'bot',
  };
  const { lines } = messageFor(Array(8).fill(mention), TO);
  expect(Buffer.byteLength(JSON.stringify(lines))).toBeLessThan(4_096);
  expect(lines.at(-1).text).toBe(`另有 ${9 - lines.length} 条。`);
});

test('in a digest, a request that waits comes before any number of endings', () => {
  const ended = Array(20).fill({ type: 'approval.closed', status: 'expired', path: '/approvals/ended' });
  const { lines } = messageFor([{ type: 'approval.requested', path: '/approvals/open' }, ...ended], TO);
  expect(lines[0].url).toBe('https://gate.example/approvals/open');
});
