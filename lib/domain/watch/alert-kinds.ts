export interface AlertRule {
  kind: AlertKind;
  enabled: boolean;
  threshold: number;
  min_samples: number;
  window_hours: number;
  /** The group whose channels hear of it too. */
  escalate_to?: string | null;
}

/**
 * `unit` is the threshold's. A kind with `window_hours` judges a stretch of time, and has one alert at most. Any other has
 * one for each request, operation or stream.
 */
export const ALERTS = {
  request_near_sla: { unit: 'share', threshold: 0.75 },
  slow_approvals: { unit: 'share', threshold: 0.8, min_samples: 10, window_hours: 24 },
  low_rejection_rate: {
    unit: 'share',
    threshold: 0.01,
    min_samples: 50,
    window_hours: 168,
    firesBelow: true,
  },
  block_rate_zero: { unit: 'share', threshold: 0, min_samples: 200, window_hours: 24, firesBelow: true },
  replay_failures: { unit: 'share', threshold: 1, min_samples: 1, window_hours: 24, firesBelow: true },
  frequent_recoveries: { unit: 'count', threshold: 5, min_samples: 1, window_hours: 1 },
  old_unknown: { unit: 'minutes', threshold: 15 },
  open_task: { unit: 'none', threshold: 0 },
  verification_failed: { unit: 'none', threshold: 0 },
} as const;
export type AlertKind = keyof typeof ALERTS;
export const ALERT_KINDS = Object.keys(ALERTS) as [AlertKind, ...AlertKind[]];

export function defaultRule(kind: AlertKind): AlertRule {
  const { threshold, min_samples, window_hours } = { min_samples: 1, window_hours: 24, ...ALERTS[kind] };
  return { kind, enabled: true, threshold, min_samples, window_hours };
}

/** What the configuration leaves out of a rule is its kind's default. */
export const ruleOf = (entry: Partial<AlertRule> & { kind: AlertKind }): AlertRule => ({
  ...defaultRule(entry.kind),
  ...entry,
});
