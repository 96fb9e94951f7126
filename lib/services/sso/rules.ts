import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Role } from '@/lib/core/vocabulary';
import type { List } from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { group, Holding } from '@/lib/services/people/fields';
import { keepAnAdmin } from '@/lib/services/people/member';
import { pageAfter } from '@/lib/services/tenants/paging';
import { followRules } from './follow-rules';
const Which = z.strictObject({ provider_group: group });
export const SetRule = Holding.extend(Which.shape);
export type SsoRule = z.output<typeof SetRule>;

export async function listSsoRules(gate: Gate, who: Staff, input: unknown = {}): Promise<List<SsoRule>> {
  authorise(who, 'read_config');
  const load = async (after: string, take: number) => {
    const where = { tenant_id: who.tenantId, provider_group: { gt: after } };
    const rows = await gate.db.prisma.ssoRule.findMany({ where, orderBy: { provider_group: 'asc' }, take });
    return rows.map(({ provider_group, roles, groups }) => ({
      provider_group,
      roles: roles as Role[],
      groups,
    }));
  };
  return pageAfter(input, (rule) => rule.provider_group, load);
}

/** The group's members follow at once, by the groups that they had at their latest sign-in. */
function changeRule(
  gate: Gate,
  who: Staff,
  provider_group: string,
  change: (tx: Transaction) => Promise<AdminEvent>,
) {
  const tenant_id = who.tenantId;
  return changeTenant(gate, { tenantId: tenant_id, actor: actorOf(who) }, async (tx, now) => {
    const events = [await change(tx)];
    const users = await tx.user.findMany({
      where: { sso_groups: { has: provider_group }, memberships: { some: { tenant_id, by_sso: true } } },
    });
    for (const user of users) events.push(...(await followRules(tx, now, tenant_id, user)));
    await keepAnAdmin(tx, who);
    return { events, value: { provider_group } };
  });
}

export async function setSsoRule(gate: Gate, who: Staff, input: unknown) {
  authorise(who, 'configure');
  const rule = parseInput(SetRule, input);
  const key = { tenant_id: who.tenantId, provider_group: rule.provider_group };
  return changeRule(gate, who, rule.provider_group, async (tx) => {
    await tx.ssoRule.upsert({
      where: { tenant_id_provider_group: key },
      create: { ...key, ...rule },
      update: rule,
    });
    return { event_type: 'sso_rule_set', payload: rule };
  });
}

export async function removeSsoRule(gate: Gate, who: Staff, input: unknown) {
  authorise(who, 'configure');
  const { provider_group } = parseInput(Which, input);
  return changeRule(gate, who, provider_group, async (tx) => {
    const { count } = await tx.ssoRule.deleteMany({ where: { tenant_id: who.tenantId, provider_group } });
    if (count === 0) throw new GateError('not_found', 'That group has no rule.');
    return { event_type: 'sso_rule_removed', payload: { provider_group } };
  });
}
