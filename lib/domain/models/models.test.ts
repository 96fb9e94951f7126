import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AnswerReader } from './dialects';
import { ENDPOINTS } from './endpoints';
import { EventSplitter } from './event-splitter';
import { forProvider } from './for-provider';

test('a stream gives the same events and every byte, wherever its chunks end', () => {
  const lines = [
    ': hi',
    'event: a',
    'data: {"b":',
    'data:1}',
    '',
    'retry: 5',
    ': inside',
    'data: [DONE]',
    '',
    'data: {}',
  ];
  fc.assert(
    fc.property(fc.constantFrom('\n', '\r\n', '\r'), fc.array(fc.nat(90)), (ending, cuts) => {
      const text = lines.join(ending);
      const splitter = new EventSplitter();
      const starts = [0, ...cuts.sort((a, b) => a - b)];
      const events = [
        ...starts.flatMap((from, at) => splitter.feed(text.slice(from, starts[at + 1]))),
        splitter.end(),
      ];
      expect(events.map(({ raw }) => raw).join('')).toBe(text);
      expect(events.flatMap(({ name, data }) => (data ? [[name, data]] : []))).toEqual([
        ['a', { b: 1 }],
        [undefined, '[DONE]'],
        [undefined, {}],
      ]);
    }),
  );
});

const cached = { input_tokens: 10, cache_creation_input_tokens: 5, cache_read_input_tokens: 100 };

test.each([
  [
    'messages',
    [{ message: { usage: cached } }, { usage: { input_tokens: 0, output_tokens: 3 } }],
    [115, 3, 100, 5],
  ],
  [
    'messages',
    [{ usage: { ...cached, cache_creation_input_tokens: null, output_tokens: 3 } }],
    [110, 3, 100],
  ],
  [
    'chat',
    [{ usage: { ...cached, prompt_tokens: 115, completion_tokens: 3 } }, { usage: null }],
    [115, 3, 100, 5],
  ],
  [
    'responses',
    [{ type: 'response.incomplete', response: { usage: { input_tokens: 7, output_tokens: 3 } } }],
    [7, 3],
  ],
  ['chat', [{ usage: { prompt_tokens: -1, completion_tokens: '3' } }], [undefined, undefined]],
])('%s counts the tokens of %j', (dialect, events, counts) => {
  const reader = new AnswerReader(dialect);
  for (const event of events) reader.read(event);
  const [input_tokens, output_tokens, cached_input_tokens, cache_write_tokens] = counts;
  expect(reader.tokens).toEqual({ input_tokens, output_tokens, cached_input_tokens, cache_write_tokens });
});

test.each([
  ['chat', { error: { message: 'Down.' } }, 'failed'],
  ['chat', { choices: [{ finish_reason: 'error' }] }, 'failed'],
  ['chat', { choices: [{ finish_reason: 'length' }] }, 'complete'],
  ['chat', { choices: [{ finish_reason: null }], error: null }, undefined],
  ['responses', { type: 'response.failed', response: {} }, 'failed'],
  ['responses', { type: 'error', message: 'Down.' }, 'failed'],
  ['responses', { object: 'response', status: 'failed' }, 'failed'],
  ['responses', { type: 'response.incomplete' }, 'last'],
  ['responses', { type: 'response.mcp_call.failed' }, undefined],
])('in %s, %j is %s', (dialect, event, stage) => {
  expect(new AnswerReader(dialect).read(event)).toBe(stage);
});

test('a streamed chat completion asks for its usage, whatever options it had', () => {
  const sent = (options) => {
    const text = `{"seed": 9223372036854775807, "stream": true, ${options}}`;
    return forProvider({ endpoint: ENDPOINTS[0], text, query: {} }, JSON.parse(text)).body;
  };
  for (const options of ['null', '{"include_usage": false}', '{"include_usage":true}'])
    expect(sent(`"stream_options": ${options}`)).toBe(
      '{"seed": 9223372036854775807, "stream": true, "stream_options": {"include_usage":true}}',
    );
  expect(() => sent('"stream_options": {}, "stream_options": {}')).toThrow('twice');
});

test('a model’s name cannot lead out of the list of models', () => {
  const endpoint = ENDPOINTS.find(({ path }) => path === '/models/:model');
  expect(() => forProvider({ endpoint, query: {}, model: '../files' }, {})).toThrow('not the name');
});
