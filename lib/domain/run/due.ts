import { LIMITS } from '@/lib/core/limits';
import { awaitsDispatch, deadlineOf, type CallStep, type StepState } from './state';

/** From an outcome's being lost to the first attempt at finding it. */
export const FIRST_ATTEMPT_MS = 1_500;
/** While a call waits for people, this many samples keep the observation's pace, and the rest are spread out. */
const EARLY_SAMPLES = 10;

const later = (at: string, ms: number) => new Date(Date.parse(at) + Math.ceil(ms)).toISOString();

/** While a resend is on its way, nothing more is tried. */
export function attemptDueAt({ status, reconciliation }: CallStep): string | undefined {
  if (status !== 'unknown' || !reconciliation?.next_at) return undefined;
  const { resend, next_at } = reconciliation;
  return resend && !resend.answered && resend.lease_until > next_at ? resend.lease_until : next_at;
}

export function sampleDueAt({ status, observation, approval }: CallStep): string | undefined {
  if (!observation || observation.verdict) return undefined;
  const { from, until, every_ms, sampled_at, before } = observation;
  if (from && until) {
    const done = Math.floor((Date.parse(sampled_at) - Date.parse(from)) / every_ms);
    return [later(from, (done + 1) * every_ms), until].sort()[0];
  }
  if (status !== 'pending' || !approval || before.length >= LIMITS.observationSamples) return undefined;
  const waitMs = Date.parse(approval.expires_at) - Date.parse(approval.requested_at);
  const spreadMs = before.length < EARLY_SAMPLES ? 0 : waitMs / (LIMITS.observationSamples - EARLY_SAMPLES);
  return later(sampled_at, Math.max(every_ms, spreadMs));
}

/** When the gate next has something to do for this step. */
export function dueAt(step: StepState, now: string): string | undefined {
  if (step.kind !== 'call') return deadlineOf(step);
  if (step.undo || awaitsDispatch(step)) return now;
  return [deadlineOf(step), attemptDueAt(step), sampleDueAt(step)].sort()[0];
}
