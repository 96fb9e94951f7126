import { GateError } from '@/lib/core/errors';
import { type Search, withSearch } from './links';
import type { Result } from './result';

export const POLL_MS = 2_000;

/** Invalidate this after a decision, and the count in the navigation follows at once. */
export const PENDING_COUNT_KEY = ['pending-count'];

/** The value of a server action or a query. Every failure is thrown as a `GateError`, a lost connection too. */
export async function unwrap<Value>(answer: Promise<Result<Value>>): Promise<Value> {
  const result = await answer.catch(() => {
    throw new GateError('unavailable', 'The server did not answer.');
  });
  if (result.ok) return result.value;
  throw new GateError(result.code, result.message, result.details);
}

/** Reads a route under `/api/console`. Polling goes this way because server actions run one at a time. */
export function getJson<Value>(path: string, search: Search = {}, signal?: AbortSignal): Promise<Value> {
  const response = fetch(withSearch(`/api/console/${path}`, search), { signal });
  return unwrap(response.then((answer) => answer.json() as Promise<Result<Value>>));
}
