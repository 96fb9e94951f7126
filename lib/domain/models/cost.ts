import type { Tokens } from '@/lib/core/wire-records';
import type { Context } from '@/lib/domain/config/schema';

type Priced = Pick<Context, 'prices'>;

/** Costs are US dollars, in whole millionths. Tables hold those as integers, whose sum is the same in any order. */
export const MICROS = 1e6;
const MOST_MICROS = 1e12;

export const sumOfCosts = (...costs: (number | undefined)[]) =>
  costs.reduce<number>((sum, cost = 0) => sum + Math.round(cost * MICROS), 0) / MICROS;

/** The model's own entry, or else the longest one that ends in `*` and starts its name. */
export function priceOf({ prices = {} }: Priced, model: string) {
  if (Object.hasOwn(prices, model)) return prices[model];
  const [longest] = Object.keys(prices)
    .filter((name) => name.endsWith('*') && model.startsWith(name.slice(0, -1)))
    .sort((a, b) => b.length - a.length);
  return longest === undefined ? undefined : prices[longest];
}

/** What a turn cost, rounded up. It is unknown, and never 0, if the model has no price or the answer no counts. */
export function costOf(context: Priced, model: string, tokens: Tokens): number | undefined {
  const price = priceOf(context, model);
  // No answer is made of no tokens. Some frameworks say 0 when the provider has said nothing.
  if (!price || !(tokens.input_tokens || tokens.output_tokens)) return undefined;
  const { input, output, cached_input = input, cache_write = input, cache_write_1h = cache_write } = price;
  const read = tokens.cached_input_tokens ?? 0;
  const forAnHour = tokens.cache_write_1h_tokens ?? 0;
  const written = Math.max(tokens.cache_write_tokens ?? 0, forAnHour);
  const micros =
    Math.max(0, (tokens.input_tokens ?? 0) - read - written) * input +
    read * cached_input +
    (written - forAnHour) * cache_write +
    forAnHour * cache_write_1h +
    (tokens.output_tokens ?? 0) * output;
  // The digits that are dropped first are those of binary fractions: 100 × 0.07 is a little over 7.
  return Math.min(Math.ceil(Number(micros.toFixed(6))), MOST_MICROS) / MICROS;
}

/** `cost` is that of the turns whose cost is known, and is absent if there are none. */
export interface Spent {
  cost?: number;
  unpriced_turns?: number;
}

export function spentBy(run: { cost?: number; turns?: number; priced_turns?: number }): Spent {
  return { cost: run.cost, unpriced_turns: (run.turns ?? 0) - (run.priced_turns ?? 0) || undefined };
}
