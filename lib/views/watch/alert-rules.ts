import type { AlertKind, AlertRule } from '@/lib/domain/watch/alert-kinds';
import type { DashboardFigures } from './dashboard-figures';

/** The value that a window's figures give, if it sets the alert off. */
export function breachOf(
  { kind, threshold, min_samples }: AlertRule,
  figures: DashboardFigures,
): number | undefined {
  const judged = (samples: number, value: number | null, fires: (value: number) => boolean) =>
    samples >= min_samples && value !== null && fires(value) ? value : undefined;
  switch (kind) {
    case 'slow_approvals':
      return judged(figures.closed, figures.sla_used, (value) => value >= threshold);
    case 'low_rejection_rate':
      return judged(figures.decided, figures.rejection_rate, (value) => value <= threshold);
    case 'block_rate_zero':
      return judged(figures.calls, figures.block_rate, (value) => value <= threshold);
    case 'replay_failures':
      return judged(figures.replays, figures.replay_rate, (value) => value < threshold);
    case 'frequent_recoveries':
      return judged(figures.calls, figures.recoveries, (value) => value > 0 && value >= threshold);
    default:
      return undefined;
  }
}

/** The page that shows what an alert is about. */
export function alertPath(kind: AlertKind, subject: string): string {
  if (kind === 'request_near_sla') return `/approvals/${subject}`;
  if (kind === 'old_unknown' || kind === 'open_task') return `/operations/${subject}`;
  if (kind === 'replay_failures') return '/dashboard?tab=replays';
  return kind === 'verification_failed' ? '/integrity' : '/dashboard';
}
