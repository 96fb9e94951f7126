import { describe, expect, it } from 'vitest';
import { costOf, sumOfCosts } from './cost';
import { AnswerReader } from './dialects';

const context = {
  prices: {
    large: { input: 3, output: 15, cached_input: 0.3, cache_write: 3.75, cache_write_1h: 6 },
    'small*': { input: 1, output: 2 },
    'small-2*': { input: 0.07, output: 0.07 },
    local: { input: 0, output: 0 },
  },
};

describe('a turn’s cost', () => {
  it.each([
    [
      'chat',
      { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 800 } },
      0.00234,
    ],
    ['chat', { prompt_tokens: 1000, completion_tokens: 100, prompt_cache_hit_tokens: 800 }, 0.00234],
    [
      'responses',
      {
        input_tokens: 1000,
        output_tokens: 100,
        input_tokens_details: { cached_tokens: 600, cache_write_tokens: 200 },
      },
      0.00303,
    ],
    [
      'messages',
      {
        ...{
          input_tokens: 100,
          output_tokens: 100,
          cache_read_input_tokens: 600,
          cache_creation_input_tokens: 300,
        },
        cache_creation: { ephemeral_5m_input_tokens: 200, ephemeral_1h_input_tokens: 100 },
      },
      0.00333,
    ],
  ] as const)('prices cached input apart, in the usage of %s', (dialect, usage, cost) => {
    const reader = new AnswerReader(dialect);
    reader.read({ usage });
    expect(costOf(context, 'large', reader.tokens)).toBe(cost);
  });

  it('takes the longest name that fits, and prices the cache as input unless it is told otherwise', () => {
    expect(costOf(context, 'small-1', { input_tokens: 100, cached_input_tokens: 50 })).toBe(0.0001);
    expect(costOf(context, 'small-2-preview', { input_tokens: 100 })).toBe(0.000007);
  });

  it('is unknown without a price or without counts, and 0 only if the price is', () => {
    for (const model of ['large-2', 'constructor', ''])
      expect(costOf(context, model, { input_tokens: 1 })).toBeUndefined();
    expect(costOf(context, 'large', {})).toBeUndefined();
    expect(costOf(context, 'large', { input_tokens: 0, output_tokens: 0 })).toBeUndefined();
    expect(costOf(context, 'small-2', { input_tokens: 1 })).toBe(0.000001);
    expect(costOf(context, 'local', { input_tokens: 1 })).toBe(0);
  });

  it('adds up without the errors of binary fractions', () => {
    expect(sumOfCosts(0.1, 0.2, undefined)).toBe(0.3);
  });
});
