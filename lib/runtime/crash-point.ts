import type { Draft } from '@/lib/domain/run/draft';
import { readCrashPoint } from '@/lib/settings/crash-point';

const crash = readCrashPoint();

/** Kills this process if a test has named this side of this commit. */
export function crashPoint(side: 'before' | 'after', { runId, events }: Draft): void {
  if (!crash || (crash.runId ?? runId) !== runId) return;
  if (events.some(({ event_type }) => crash.point === `${side}:${event_type}`))
    process.kill(process.pid, 'SIGKILL');
}
