import { digestOf } from '@/lib/core/hash';
import type { Json } from '@/lib/core/json';
import type { Tool } from '@/lib/domain/config/schema';
import { celAmount, celValue, type Scope } from './cel';
import type { Ground, LimitCharge, LimitUse } from './types';

type Limit = Tool['limits'][number];

export interface Charged {
  limit: Limit;
  per?: Json;
  charge: LimitCharge;
}

/** Throws if an expression fails. A negative amount does too: it would make room under the cap. */
export function chargeOf(tool: string, limit: Limit, scope: Scope): Charged {
  const per = limit.per === undefined ? undefined : celValue(limit.per, scope);
  const bucket = digestOf({ tool, sum: limit.sum, per: limit.per, value: per });
  const windowMs = Math.ceil(limit.window_minutes * 60_000);
  return { limit, per, charge: { bucket, amount: celAmount(limit.sum, scope), windowMs, max: limit.max } };
}

/** Sums of decimal fractions carry binary noise: 0.1 + 0.2 must fit under 0.3. */
export const tidy = (total: number) => (Number.isInteger(total) ? total : Number(total.toPrecision(15)));

export function judgeLimit(
  { limit, per, charge: { amount } }: Charged,
  index: number,
  used: number,
): { use: LimitUse; ground?: Ground } {
  const { sum, window_minutes, max, then, approvers = 1 } = limit;
  const use = { index, sum, ...(per !== undefined && { per }), window_minutes, max, used, amount };
  if (tidy(used + amount) <= max) return { use };

  const cap = `${max} ${sum === '1' ? 'calls' : `for \`${sum}\``} in ${window_minutes} minutes`;
  const each = limit.per === undefined ? '' : `, for each \`${limit.per}\``;
  const left = tidy(Math.max(0, max - tidy(used)));
  const text = `This call would pass the limit of ${cap}${each}: it adds ${amount}, and there is room for ${left}.`;
  return {
    use,
    ground: { source: 'limit', then, ...(then === 'require_approval' && { approvers }), index, text },
  };
}
