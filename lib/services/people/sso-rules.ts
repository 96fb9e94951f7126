import { z } from 'zod';
import { pageAfter } from '@/lib/core/cursor';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { type Role, ROLES } from '@/lib/core/vocabulary';
import type { List } from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import { givesASay, type Held, votingRights } from '@/lib/domain/access';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { group } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { holdAccessChange, type Waiting } from '@/lib/services/config/changes/hold-change';
import { service } from '@/lib/services/service';
import { Holding, requireAsSeen, seen } from './fields';
import { keepingAdmins, removeMember, setMember } from './member';

/** Gives a person what the tenant's rules give their groups, and no more. A member whom an admin added is left alone. */
export async function followRules(
  tx: Transaction,
  now: Date,
  tenant_id: string,
  { email, sso_groups }: { email: string; sso_groups: string[] },
): Promise<AdminEvent[]> {
  const member = await tx.membership.findFirst({ where: { tenant_id, user: { email } } });
  if (member && !member.by_sso) return [];
  const rules = await tx.ssoRule.findMany({ where: { tenant_id, provider_group: { in: sso_groups } } });
  if (rules.length === 0) return member ? removeMember(tx, now, tenant_id, email) : [];
  const roles = ROLES.filter((role) => rules.some((rule) => rule.roles.includes(role)));
  const groups = [...new Set(rules.flatMap((rule) => rule.groups))].sort();
  // A right is as old as the oldest rule that gives it, whenever its holder first signs in.
  const grantedAt = (right: string) => {
    const times = rules
      .filter((rule) => votingRights({ roles: rule.roles as Role[], groups: rule.groups }).includes(right))
      .map(({ widened_at }) => widened_at?.getTime() ?? 0);
    return times.includes(0) ? undefined : new Date(Math.min(...times));
  };
  return (await setMember(tx, now, { tenant_id, email, roles, groups, by_sso: true, grantedAt })).events;
}

const Which = z.strictObject({ provider_group: group });
export const SetRule = Holding.extend({ ...Which.shape, seen });
export type SsoRule = Held & { provider_group: string };

export const listSsoRules = service(
  'read_config',
  async (gate, who, input: unknown = {}): Promise<List<SsoRule>> => {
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
  },
);

export async function ruleOf(
  tx: Transaction,
  tenant_id: string,
  provider_group: string,
): Promise<Held | null> {
  const rule = await tx.ssoRule.findFirst({ where: { tenant_id, provider_group } });
  return rule && { roles: rule.roles as Role[], groups: rule.groups };
}

/** The group's members follow at once, by the groups that they had at their latest sign-in. */
async function updateMembers(tx: Transaction, now: Date, tenant_id: string, provider_group: string) {
  const users = await tx.user.findMany({
    where: { sso_groups: { has: provider_group }, memberships: { some: { tenant_id, by_sso: true } } },
  });
  const events: AdminEvent[] = [];
  for (const user of users) events.push(...(await followRules(tx, now, tenant_id, user)));
  return events;
}

/** With no `widened_at`, the rule keeps the one that it has. */
export async function storeRule(
  tx: Transaction,
  now: Date,
  { tenant_id, widened_at, ...rule }: SsoRule & { tenant_id: string; widened_at?: Date | null },
): Promise<AdminEvent[]> {
  const { provider_group } = rule;
  await tx.ssoRule.upsert({
    where: { tenant_id_provider_group: { tenant_id, provider_group } },
    create: { tenant_id, ...rule, widened_at },
    update: { ...rule, widened_at },
  });
  return [
    { event_type: 'sso_rule_set', payload: rule },
    ...(await updateMembers(tx, now, tenant_id, provider_group)),
  ];
}

/** With `waiting`, nothing has changed yet. */
export interface SavedRule {
  provider_group: string;
  waiting?: Waiting;
}

export const setSsoRule = service('configure', async (gate, who, input: unknown): Promise<SavedRule> => {
  const { provider_group, seen, ...after } = parseInput(SetRule, input);
  const tenant_id = who.tenantId;
  return changeTenant<SavedRule>(gate, { tenantId: tenant_id, actor: actorOf(who) }, async (tx, now) => {
    const before = await ruleOf(tx, tenant_id, provider_group);
    requireAsSeen(provider_group, seen, before);
    if (who.kind === 'person' && givesASay(before, after)) {
      const edit = { kind: 'sso_rule', name: provider_group, before, after } as const;
      const { events, value: waiting } = await holdAccessChange(tx, now, who, edit);
      return { events, value: { provider_group, waiting } };
    }
    const rule = {
      tenant_id,
      provider_group,
      ...after,
      widened_at: who.kind === 'operator' ? null : undefined,
    };
    return {
      events: await keepingAdmins(tx, who, () => storeRule(tx, now, rule)),
      value: { provider_group },
    };
  });
});

export const removeSsoRule = service('configure', async (gate, who, input: unknown) => {
  const { provider_group } = parseInput(Which, input);
  const tenant_id = who.tenantId;
  return changeTenant(gate, { tenantId: tenant_id, actor: actorOf(who) }, async (tx, now) => {
    const { count } = await tx.ssoRule.deleteMany({ where: { tenant_id, provider_group } });
    if (count === 0) throw new GateError('not_found', 'That group has no rule.');
    const followed = await keepingAdmins(tx, who, () => updateMembers(tx, now, tenant_id, provider_group));
    return {
      events: [{ event_type: 'sso_rule_removed', payload: { provider_group } }, ...followed],
      value: { provider_group },
    };
  });
});
