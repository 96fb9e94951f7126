import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { List } from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import { alertRuleSchema, thresholdFault } from '@/lib/domain/config/alert-rules';
import { group } from '@/lib/domain/config/fields';
import type { Config } from '@/lib/domain/config/schema';
import { actorOf } from '@/lib/domain/permissions';
import { ALERT_KINDS, type AlertKind, type AlertRule, ruleOf } from '@/lib/domain/watch/alert-kinds';
import { changeTenant } from '@/lib/log/change-tenant';
import { causesOf } from '@/lib/queries/watch/alerts';
import type { Gate } from '@/lib/runtime/gate';
import { configInForce } from '@/lib/services/config/changes/load-change';
import { service } from '@/lib/services/service';
import { recordAlerts } from './record-alerts';

export const SetAlertRule = alertRuleSchema
  .extend({ escalate_to: group.nullish() })
  .superRefine((rule, context) => {
    const message = thresholdFault(rule);
    if (message) context.addIssue({ code: 'custom', path: ['threshold'], message });
  });

/** `configured`: it stands in the configuration, and is changed there. */
export type AlertRuleItem = AlertRule & { configured?: true };

/** Each kind's rule is the configuration's, or else the console's, or else its default. */
async function rulesUnder(tx: Transaction, { tenant, alert_rules }: Config): Promise<AlertRuleItem[]> {
  const rows = await tx.alertRule.findMany({ where: { tenant_id: tenant }, omit: { tenant_id: true } });
  return ALERT_KINDS.map((kind) => {
    const entry = alert_rules?.find((rule) => rule.kind === kind);
    return entry
      ? { ...ruleOf(entry), configured: true }
      : ruleOf({ ...rows.find((row) => row.kind === kind), kind });
  });
}

export async function ruleUnder(tx: Transaction, config: Config, kind: AlertKind): Promise<AlertRuleItem> {
  return (await rulesUnder(tx, config)).find((rule) => rule.kind === kind) as AlertRuleItem;
}

export async function readAlertRules(gate: Gate, tenantId: string): Promise<AlertRuleItem[]> {
  return rulesUnder(gate.db.prisma, (await gate.authorities.current(tenantId)).policy.config);
}

export const listAlertRules = service('read_approvals', async (gate, who): Promise<List<AlertRuleItem>> => {
  return { items: await readAlertRules(gate, who.tenantId), next_cursor: null };
});

/** What is left out stays as it was. An alert that only the old rule would fire is withdrawn. */
export const setAlertRule = service('configure', async (gate, who, input: unknown): Promise<AlertRule> => {
  const given = parseInput(SetAlertRule, input);
  const key = { tenant_id: who.tenantId, kind: given.kind };
  async function ruleIn(tx: Transaction) {
    const rule = await ruleUnder(tx, (await configInForce(tx, who.tenantId)).config, given.kind);
    if (!rule.configured) return rule;
    throw new GateError(
      'wrong_state',
      'This alert’s rule stands in the configuration file. Change it there.',
    );
  }
  const subjectsOf = async (rule: AlertRule) =>
    (await causesOf(gate, who.tenantId, rule)).map(({ subject }) => subject);
  const before = await ruleIn(gate.db.prisma);
  const [was, still] = [await subjectsOf(before), new Set(await subjectsOf({ ...before, ...given }))];
  const dropped = was.filter((subject) => !still.has(subject));

  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const rule = { ...(await ruleIn(tx)), ...given };
    await tx.alertRule.upsert({ where: { tenant_id_kind: key }, create: { ...key, ...rule }, update: rule });
    const open = await tx.alert.findMany({ where: { ...key, open_key: { not: null } } });
    const over = open.filter(({ subject }) => dropped.includes(subject));
    await recordAlerts(tx, who.tenantId, rule, { over, withdrawn: true }, now);
    return { events: [{ event_type: 'alert_rule_set', payload: rule }], value: rule };
  });
});
