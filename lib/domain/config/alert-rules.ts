import { z } from 'zod';
import { ALERT_KINDS, ALERTS } from '@/lib/domain/watch/alert-kinds';
import { choice, group } from './fields';
import { type Problem, problemAt } from './problems';

export const alertRuleSchema = z.strictObject({
  kind: choice(ALERT_KINDS),
  enabled: z.boolean().optional(),
  threshold: z.number().min(0).max(1e6).optional(),
  min_samples: z.int().min(1).max(1e6).optional(),
  window_hours: z
    .number()
    .min(0.1)
    .max(24 * 90)
    .optional(),
  escalate_to: group.optional(),
});
type AlertRuleEntry = z.output<typeof alertRuleSchema>;

export const thresholdFault = ({ kind, threshold = 0 }: Pick<AlertRuleEntry, 'kind' | 'threshold'>) =>
  ALERTS[kind].unit === 'share' && threshold > 1 && 'is a share, from 0 to 1';

/** A key that its kind does not read would seem to have set something. */
export function checkAlertRule(rule: AlertRuleEntry): Problem[] {
  const alert = ALERTS[rule.kind];
  const hasWindow = 'window_hours' in alert;
  const isRead = { threshold: alert.unit !== 'none', min_samples: hasWindow, window_hours: hasWindow };
  return [
    ...problemAt(['threshold'], thresholdFault(rule)),
    ...Object.entries(isRead).flatMap(([key, read]) =>
      problemAt([key], key in rule && !read && `is not for an alert of the kind ${rule.kind}`),
    ),
  ];
}
