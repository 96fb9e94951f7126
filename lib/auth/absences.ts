import type { Absence } from '@/lib/db/generated/client';
import type { Person } from '@/lib/domain/permissions';

/** People by user id, with who is away and who stands in. An approver lends only their own groups, so nothing is passed on. */
export function withAbsences(members: Person[], absences: Absence[]): Map<string, Person> {
  const people = new Map(members.map((person) => [person.userId, { ...person }]));
  for (const { user_id, stand_in_id, starts_at, ends_at, given_at } of absences) {
    const [absent, standIn] = [people.get(user_id), people.get(stand_in_id ?? '')];
    if (!absent) continue;
    const days = { from: starts_at.toISOString(), until: ends_at.toISOString() };
    absent.away = { ...days, standInId: standIn?.userId };
    if (!standIn || !absent.roles.includes('approver')) continue;
    const { email, groups, grantedAt: granted_at } = absent;
    const lent = { user_id, email, groups, granted_at, given_at: given_at?.toISOString(), ...days };
    standIn.standsInFor = [...(standIn.standsInFor ?? []), lent];
  }
  return people;
}
