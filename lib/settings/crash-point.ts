import { z } from 'zod';
import type { RunEventType } from '@/lib/domain/run/events';
import { type Environment, parseEnvironment } from './settings';

/** Each commit on the way of a call holds one of these. */
const EVENTS = [
  'tool_call',
  'approval_vote',
  'call_dispatched',
  'call_outcome',
  'reconcile_attempted',
  'call_reconciled',
  'outcome_delivered',
] as const satisfies RunEventType[];

export const CRASH_POINTS = EVENTS.flatMap((event) => [`before:${event}`, `after:${event}`] as const);
export type CrashPoint = (typeof CRASH_POINTS)[number];

const environmentSchema = z.object({
  TRISLUICE_CRASH_AT: z.enum(CRASH_POINTS, `must be one of ${CRASH_POINTS.join(', ')}`).optional(),
  TRISLUICE_CRASH_IN_RUN: z.string().optional(),
});

/** For tests: where this node is to die, and in which run if not in any. */
export function readCrashPoint(
  environment: Environment = process.env,
): { point: CrashPoint; runId?: string } | undefined {
  const { TRISLUICE_CRASH_AT: point, TRISLUICE_CRASH_IN_RUN: runId } = parseEnvironment(
    environmentSchema,
    environment,
  );
  return point && { point, runId };
}
