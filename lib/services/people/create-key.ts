import { z } from 'zod';
import { hashSecret, newSecret } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import * as wire from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import { email, name } from '@/lib/domain/config/fields';
import type { Config } from '@/lib/domain/config/schema';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { dropConnectionsOf } from '@/lib/services/config/connections/drop';
import { service } from '@/lib/services/service';
import { memberId } from './member';

export const CreateKey = z.strictObject({ context: name, agent: wire.id, owner: email.optional() });

/** The answer is the only place where the key ever appears. */
export const createKey = service(
  'configure',
  async (gate, who, input: unknown): Promise<{ id: string; key: string }> => {
    const { context, agent, owner } = parseInput(CreateKey, input);
    const tenant_id = who.tenantId;
    const id = newId('key');
    const key = newSecret('agent_key');
    return changeTenant(gate, { tenantId: tenant_id, actor: actorOf(who) }, async (tx, now) => {
      await requireContext(tx, tenant_id, context);
      const holder = { context, agent, owner_user_id: owner && (await memberId(tx, tenant_id, owner)) };
      await tx.agentKey.create({
        data: { id, tenant_id, ...holder, secret_hash: hashSecret(key), created_at: now },
      });
      // Whoever makes a key sees it, and could act with the accounts that its owner has connected.
      const lent = who.kind === 'person' && holder.owner_user_id !== who.userId && holder.owner_user_id;
      const dropped = lent
        ? await dropConnectionsOf(tx, tenant_id, lent, 'An admin made a key for its owner.')
        : [];
      return {
        events: [{ event_type: 'key_created', payload: { key_id: id, ...holder } }, ...dropped],
        value: { id, key },
      };
    });
  },
);

async function requireContext(tx: Transaction, tenant_id: string, context: string): Promise<void> {
  const latest = await tx.configVersion.findFirst({
    where: { tenant_id },
    orderBy: { version: 'desc' },
    select: { config: true },
  });
  const known = latest ? (JSON.parse(latest.config) as Config).contexts.map((each) => each.name) : [];
  if (known.includes(context)) return;
  const hint =
    known.length > 0 ? `The contexts are: ${known.join(', ')}.` : 'Apply a configuration that has one.';
  throw new GateError('not_found', `There is no context "${context}". ${hint}`);
}
