import { expect, test } from 'vitest';
import { Sought } from './sought';

function done(work) {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
  }
}
const finds = (text, value, wholeWord = false) =>
  done(new Sought(text, wholeWord).inContent(JSON.stringify(value))) !== undefined;
const events = (all) => ({
  status: 200,
  stream: all.map((one) => `data: ${JSON.stringify(one)}\n\n`).join(''),
});
const base64 = (text) => Buffer.from(text).toString('base64');

test.each([
  ['in another case', 'JÖRG O’MARSH'],
  ['decomposed', 'Jörg O’Marsh'.normalize('NFD')],
  ['in wide letters', 'Ｊörｇ O’Marsh'],
  ['over two lines', 'Jörg\r\n   O’Marsh'],
  ['in JSON within JSON', JSON.stringify(String.raw`{"to":"J\u00F6rg O\u2019Marsh"}`)],
  ['in a URL', `https://shop.example/?${new URLSearchParams({ name: 'Jörg O’Marsh' })}`],
  ['in HTML', '<td>J&#246;rg O&#x2019;Marsh</td>'],
  ['in base64', `data:text/plain;base64,${base64('Dear Jörg O’Marsh, it has shipped.')}`],
  ['in wrapped base64', base64(`${'x '.repeat(26)}Jörg O’Marsh`).replace(/.{76}/g, '$&\r\n')],
  ['far into base64', base64(`${'Some words. '.repeat(9_001)}Jörg O’Marsh`)],
  ['as a key', { 'Jörg O’Marsh': 1 }],
])('a name is found %s', (_, value) => {
  expect([finds('Jörg O’Marsh', value), finds('Jörg O’Marsh', 'Jörg and O’Marsh')]).toEqual([true, false]);
});

test('a text is found wherever a large blob is cut to be searched, and a cut is no end of a word', () => {
  for (let at = 32_755; at < 32_775; at++) {
    const around = (word) => ' '.repeat(at) + word + ' '.repeat(2_000);
    expect([finds('C-104', around('C-104'), true), finds('C-104', around('ABC-104'), true)]).toEqual([
      true,
      false,
    ]);
  }
});

test('a whole word is not part of a longer one, in scripts that have words', () => {
  expect(['C-1042', 'see C-104.', 'x\nC-104'].map((text) => finds('C-104', text, true))).toEqual([
    false,
    true,
    true,
  ]);
  expect([finds('C-104', 'C-1042'), finds('张伟', '请给张伟退款', true)]).toEqual([true, true]);
});

test('a text is found across the pieces of a stream, also where two answers or calls are mixed', () => {
  const pieces = ['Write to j', 'o@exa', 'mple.test now'];
  const call = (index, text, id) => ({
    choices: [{ delta: { tool_calls: [{ index, id, function: { arguments: text } }] } }],
  });
  const streams = [
    events(pieces.map((content, at) => ({ id: `c${at}`, choices: [{ index: 0, delta: { content } }] }))),
    events(
      pieces.flatMap((content) =>
        ['-', content].map((content, index) => ({ choices: [{ index, delta: { content } }] })),
      ),
    ),
    events([call(0, '{"to":"jo\\u00', 'a'), call(1, '{', 'b'), call(0, '40example.test"}', undefined)]),
    events(pieces.map((thinking) => ({ type: 'content_block_delta', index: 0, delta: { thinking } }))),
    events(pieces.map((delta) => ({ type: 'response.output_text.delta', output_index: 0, delta }))),
    {
      parts: pieces.flatMap((delta) => [
        { type: 'text-delta', id: 'a', delta },
        { type: 'text-delta', id: 'b', delta: '-' },
      ]),
    },
  ];
  expect(streams.map((stream) => finds('jo@example.test', stream))).toEqual(streams.map(() => true));
});

test('the rows of a result are not joined as if they were a stream', () => {
  expect(finds('Joanna', { delta: 1, rows: [{ name: 'Jo' }, { name: 'Anna' }] })).toBe(false);
});

test('digits are not found in the gate’s own hashes, times and counts, but are in an id or in env', () => {
  const inRecord = (event) => done(new Sought('2026').inRecord(JSON.stringify(event))) !== undefined;
  expect(inRecord({ ts: '2026-01-01T00:00:00.000Z', hash: '2026'.repeat(16), draw: 0.120267 })).toBe(false);
  expect([inRecord({ step_id: 'customer-2026' }), inRecord({ env: { customer: 2026 } })]).toEqual([
    true,
    true,
  ]);
});
