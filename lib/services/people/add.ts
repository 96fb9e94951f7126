import { z } from 'zod';
import { hashPassword, password } from '@/lib/auth/passwords';
import { parseInput } from '@/lib/core/parse-input';
import { ROLES } from '@/lib/core/vocabulary';
import { choice } from '@/lib/domain/config/fields';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { email, group } from './fields';
import { setMember, type Member } from './member';

export const AddUser = z.strictObject({
  email,
  roles: z.array(choice(ROLES)).min(1, 'must name at least one role'),
  groups: z.array(group).max(100).default([]),
  password: password.optional(),
});

/** For someone who is a user already, it replaces their roles and groups. */
export async function addUser(gate: Gate, who: Staff, input: unknown): Promise<Member> {
  authorise(who, 'configure');
  const asked = parseInput(AddUser, input);
  const change = {
    tenant_id: who.tenantId,
    email: asked.email,
    roles: ROLES.filter((role) => asked.roles.includes(role)),
    groups: [...new Set(asked.groups)].sort(),
    password_hash: asked.password && (await hashPassword(asked.password)),
    byOperator: who.kind === 'operator',
  };
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, (tx, now) =>
    setMember(tx, now, change),
  );
}
