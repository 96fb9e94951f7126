import { hashSecret, newSecret } from '@/lib/auth/secrets';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { Gate } from '@/lib/runtime/gate';
import { ByEmail } from '@/lib/services/people/fields';
import { memberId } from '@/lib/services/people/member';

/** The answer is the only place where the token ever appears. */
export async function createToken(
  gate: Gate,
  who: Staff,
  input: unknown,
): Promise<{ id: string; token: string }> {
  authorise(who, 'configure');
  const { email } = parseInput(ByEmail, input);
  const tenant_id = who.tenantId;
  const id = newId('tok');
  const token = newSecret('person_token');
  return changeTenant(gate, { tenantId: tenant_id, actor: actorOf(who) }, async (tx, now) => {
    const user_id = await memberId(tx, tenant_id, email);
    await tx.personToken.create({
      data: { id, tenant_id, user_id, secret_hash: hashSecret(token), created_at: now },
    });
    return {
      events: [{ event_type: 'token_created', payload: { token_id: id, user_id } }],
      value: { id, token },
    };
  });
}
