import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { type List, searchTime } from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import type { Prisma } from '@/lib/db/generated/client';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { email } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { service } from '@/lib/services/service';

const DAY_MS = 86_400_000;

export const SetAbsence = z.strictObject({
  /** Left out, it starts now. */
  from: searchTime.optional(),
  until: searchTime,
  stand_in: email.optional(),
});

export interface AbsenceItem {
  email: string;
  from: string;
  until: string;
  stand_in?: string;
}

/** Only a person names their own stand-in. An admin who could would have a way into any group, without review. */
export const setAbsence = service(
  { person: 'decide' },
  async (gate, person, input: unknown): Promise<AbsenceItem> => {
    const { from, until, stand_in } = parseInput(SetAbsence, input);
    const key = { tenant_id: person.tenantId, user_id: person.userId };
    const fault = (message: string) => new GateError('invalid_request', message);
    return changeTenant(gate, { tenantId: person.tenantId, actor: actorOf(person) }, async (tx, now) => {
      const starts_at = new Date(Math.max(now.getTime(), from ? Date.parse(from) : 0));
      const ends_at = new Date(until);
      if (ends_at <= starts_at) throw fault('until: must be later than now, and than the start');
      if (ends_at.getTime() > now.getTime() + LIMITS.awayDays * DAY_MS)
        throw fault(`until: must be within ${LIMITS.awayDays} days`);
      const others = { tenant_id: key.tenant_id, user_id: { not: key.user_id }, roles: { has: 'approver' } };
      const named = stand_in
        ? await tx.membership.findFirst({ where: { ...others, user: { email: stand_in } } })
        : null;
      if (stand_in && !named) throw fault('stand_in: must be another person with the approver role');

      const stand_in_id = named?.user_id;
      const row = {
        stand_in_id: stand_in_id ?? null,
        starts_at,
        ends_at,
        given_at: person.signIn?.given_at ?? null,
      };
      await tx.absence.upsert({ where: { tenant_id_user_id: key }, create: { ...key, ...row }, update: row });
      const days = { starts_at: starts_at.toISOString(), ends_at: ends_at.toISOString() };
      const payload = { user_id: key.user_id, email: person.email, ...days, stand_in_id, stand_in };
      return {
        events: [{ event_type: 'absence_set', payload }],
        value: { email: person.email, from: days.starts_at, until: days.ends_at, stand_in },
      };
    });
  },
);

export const endAbsence = service('person', (gate, person) =>
  changeTenant(gate, { tenantId: person.tenantId, actor: actorOf(person) }, async (tx) => ({
    events: await endAbsences(tx, { tenant_id: person.tenantId, user_id: person.userId }),
    value: {},
  })),
);

export async function endAbsences(tx: Transaction, where: Prisma.AbsenceWhereInput): Promise<AdminEvent[]> {
  const ids = (await tx.absence.findMany({ where })).map(({ user_id }) => user_id);
  await tx.absence.deleteMany({ where });
  const users = await tx.user.findMany({ where: { id: { in: ids } } });
  return users.map(({ id, email }) => ({ event_type: 'absence_ended', payload: { user_id: id, email } }));
}

/** Those who are away, or will be. */
export const listAbsences = service('read_approvals', async (gate, who): Promise<List<AbsenceItem>> => {
  const { people } = await gate.authorities.current(who.tenantId);
  const items = [...people.values()].flatMap(({ email, away }) =>
    away && Date.parse(away.until) > gate.clock.now()
      ? { email, from: away.from, until: away.until, stand_in: people.get(away.standInId ?? '')?.email }
      : [],
  );
  return { items, next_cursor: null };
});

/** Whom this person can mention, or name as a stand-in. */
export const listColleagues = service({ person: 'read_approvals' }, async (gate, person) => {
  const { people } = await gate.authorities.current(person.tenantId);
  return [...people.values()]
    .filter(({ userId }) => userId !== person.userId)
    .map(({ email, roles }) => ({ email, approves: roles.includes('approver') }))
    .sort((a, b) => a.email.localeCompare(b.email));
});
