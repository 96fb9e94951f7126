import { inspect } from 'node:util';
import type { Call } from '@/lib/core/wire';
import { hasCode } from './errors';
import type { Step } from './step';

/** Under the gate's bound on a request, even if every character needs an escape. */
const CUT_CHARS = 500_000;

export interface LocalOutcome {
  status: 'succeeded' | 'failed' | 'unknown';
  result: unknown;
}

/** The effect has happened, so neither an abort nor an awkward result may keep it from the record. */
export async function reportOutcome(
  step: Step<Call>,
  claim_id: string,
  { status, result }: LocalOutcome,
): Promise<Call> {
  const text = jsonOf(result);
  try {
    return await step.post('outcome', { claim_id, status, result: JSON.parse(text) as unknown });
  } catch (error) {
    if (!hasCode(error, 'body_too_large', 'nesting_too_deep')) throw error;
    const start = text.slice(0, CUT_CHARS).toWellFormed();
    return step.post('outcome', { claim_id, status, result: start, result_cut: text.length > CUT_CHARS });
  }
}

function jsonOf(result: unknown): string {
  try {
    return (
      JSON.stringify(result, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value)) ??
      'null'
    );
  } catch {
    return JSON.stringify(inspect(result));
  }
}
