import { same } from '@/lib/core/canonical';
import type { Config } from '@/lib/domain/config/schema';
import { type AlertRule, ALERTS, defaultRule, ruleOf } from '@/lib/domain/watch/alert-kinds';

interface WatchWidening {
  kind: 'channel' | 'alert_rule';
  name: string;
  /** The key that changed, or `added` or `removed`. */
  key: string;
}

const keysThatDiffer = <Entry extends object>(was: Entry, is: Entry) =>
  (Object.keys({ ...was, ...is }) as (keyof Entry & string)[]).filter(
    (key) => !same(was[key] ?? null, is[key] ?? null),
  );

/** Whatever is done to a channel tells someone new, or someone no longer. Only its language does neither. */
function ofChannels({ channels: before = [] }: Config, { channels: after = [] }: Config): WatchWidening[] {
  return [...new Set([...before, ...after].map(({ name }) => name))].flatMap((name) => {
    const [was, is] = [before, after].map((channels) => channels.find((one) => one.name === name));
    const keys = was && is ? keysThatDiffer(was, is) : [is ? 'added' : 'removed'];
    return keys
      .filter((key) => key !== 'locale')
      .map((key): WatchWidening => ({ kind: 'channel', name, key }));
  });
}

function quieterKeys(was: AlertRule, is: AlertRule): string[] {
  const isNoQuieter: Partial<Record<keyof AlertRule, boolean>> = {
    enabled: is.enabled,
    threshold: 'firesBelow' in ALERTS[is.kind] === is.threshold > was.threshold,
    min_samples: is.min_samples < was.min_samples,
    escalate_to: !was.escalate_to,
  };
  return was.enabled ? keysThatDiffer(was, is).filter((key) => !isNoQuieter[key]) : [];
}

/** A rule that leaves the file is the console's again, where one admin can turn it off. */
function ofAlertRules(
  { alert_rules: before = [] }: Config,
  { alert_rules: after = [] }: Config,
): WatchWidening[] {
  return [...new Set([...before, ...after].map(({ kind }) => kind))].flatMap((name) => {
    const [was, is] = [before, after].map((rules) => rules.find(({ kind }) => kind === name));
    const keys = is ? quieterKeys(was ? ruleOf(was) : defaultRule(name), ruleOf(is)) : ['removed'];
    return keys.map((key): WatchWidening => ({ kind: 'alert_rule', name, key }));
  });
}

/** The ways in which a change may keep people from hearing of something, or tell others. */
export const watchWidenings = (before: Config, after: Config) => [
  ...ofChannels(before, after),
  ...ofAlertRules(before, after),
];
