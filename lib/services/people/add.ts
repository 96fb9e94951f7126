import { hashPassword, password } from '@/lib/auth/passwords';
import { parseInput } from '@/lib/core/parse-input';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { email, Holding } from './fields';
import { keepAnAdmin, setMember, type Member } from './member';

export const AddUser = Holding.extend({ email, password: password.optional() });

/** For someone who is a user already, it replaces their roles and groups, and SSO rules no longer set them. */
export async function addUser(gate: Gate, who: Staff, input: unknown): Promise<Member> {
  authorise(who, 'configure');
  const { password, ...asked } = parseInput(AddUser, input);
  const password_hash = password && (await hashPassword(password));
  const change = { ...asked, tenant_id: who.tenantId, password_hash, byOperator: who.kind === 'operator' };
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const set = await setMember(tx, now, change);
    await keepAnAdmin(tx, who);
    return set;
  });
}
