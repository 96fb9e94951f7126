import { messageOf } from '@/lib/core/errors';
import { TrisluiceError } from './errors';

function refuseLossy(key: string, value: unknown): unknown {
  const lossy =
    (typeof value === 'number' && !Number.isFinite(value)) ||
    (typeof value === 'string' && !value.isWellFormed()) ||
    !key.isWellFormed() ||
    typeof value === 'bigint' ||
    value instanceof Map ||
    value instanceof Set;
  if (lossy) throw new Error(`"${key.toWellFormed()}" holds a value that JSON cannot carry.`);
  return value;
}

/** A copy that later changes to `value` cannot reach. What JSON would alter, such as `NaN`, is refused by name. */
export function exactJson<Value extends object>(value: Value): Value {
  try {
    return JSON.parse(JSON.stringify(value, refuseLossy)) as Value;
  } catch (cause) {
    throw new TrisluiceError('invalid_request', messageOf(cause), { cause });
  }
}
