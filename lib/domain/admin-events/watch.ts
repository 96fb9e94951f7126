import type { AlertRule } from '@/lib/domain/alerts/rules';

/** No event holds a channel's address or secret. */
export interface WatchPayloads {
  channel_set: {
    name: string;
    kind: string;
    shown: string;
    topics: string[];
    groups: string[];
    risk_levels: string[];
  };
  channel_removed: { name: string; undelivered: number };
  alert_rule_set: AlertRule;
}
