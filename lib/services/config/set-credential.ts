import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { canonicalJson } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { bindingFor, describeDestination, usesOf } from '@/lib/domain/config/credentials/destinations';
import {
  CREDENTIAL_CHARS,
  type OAuthClient,
  SHARED,
  type Terms,
} from '@/lib/domain/config/credentials/terms';
import { email, name } from '@/lib/domain/config/fields';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { memberId } from '@/lib/services/people/member';
import { service } from '@/lib/services/service';
import { followCredential } from '@/lib/services/watch/channels/configured';
import { valueFault } from '@/lib/services/watch/channels/fill-address';

/** With no owner, the one that all other keys share. */
export const Which = z.strictObject({ name, owner: email.optional() });

/** The row stays, so that an owner's calls do not fall back on the shared credential. */
export const revokeCredential = service(
  'configure',
  async (gate, who, input: unknown): Promise<{ name: string }> => {
    const { name, owner } = parseInput(Which, input);
    const actor = actorOf(who);
    return changeTenant(gate, { tenantId: who.tenantId, actor }, async (tx, set_at) => {
      // By account and not by membership: the owner may have been removed.
      const owner_user_id = owner && ((await tx.user.findUnique({ where: { email: owner } }))?.id ?? owner);
      const where = {
        tenant_id: who.tenantId,
        name,
        owner_id: owner_user_id ?? SHARED,
        sealed: { not: null },
      };
      const { count } = await tx.credential.updateMany({
        where,
        data: { sealed: null, version: { increment: 1 }, actor, set_at },
      });
      if (count === 0)
        throw new GateError(
          'not_found',
          'No such credential is set. "trisluice credential list" shows them.',
        );
      await followCredential(gate, tx, set_at, who.tenantId, name);
      return {
        events: [{ event_type: 'credential_revoked', payload: { name, owner_user_id } }],
        value: { name },
      };
    });
  },
);

const word = z.string().min(1).max(2_000);

export const SetCredential = Which.extend({
  value: z.string().min(1).max(CREDENTIAL_CHARS),
  /** Left out, an OAuth client stays as it is. `null` makes the value a plain one. */
  oauth: z
    .strictObject({
      token_url: z.url({ protocol: /^https?$/ }),
      client_id: word,
      scope: word.nullish(),
      audience: word.nullish(),
      auth: z.enum(['basic', 'post']).optional(),
    })
    .nullish(),
  /** The version that the sender saw, or 0 for none. Any other is a conflict. */
  seen_version: z.coerce.number().int().min(0).optional(),
});

/** What is not said of the same client is kept, so that rotating its secret changes nothing else. */
function clientAfter(given: z.output<typeof SetCredential>['oauth'], stored?: OAuthClient) {
  if (given === undefined) return stored;
  if (given === null) return undefined;
  const kept =
    stored?.token_url === given.token_url && stored.client_id === given.client_id ? stored : undefined;
  const { scope = kept?.scope, audience = kept?.audience, auth = kept?.auth ?? 'basic' } = given;
  return { ...given, scope: scope ?? undefined, audience: audience ?? undefined, auth };
}

/** Sets or replaces a value, bound to where the configuration sends it today. */
export const setCredential = service('configure', async (gate, who, input: unknown) => {
  const { name, owner, value, oauth, seen_version } = parseInput(SetCredential, input);
  const tenant_id = who.tenantId;
  const { policy } = await gate.authorities.current(tenant_id);
  const binding = bindingFor(usesOf(policy.config).filter(({ credential }) => credential === name));
  if (binding.destinations.length === 0) {
    throw new GateError(
      'wrong_state',
      'No tool, server or channel names that credential. Apply the configuration first, since it says where the value may go.',
    );
  }
  if (binding.destinations.length > LIMITS.credentialDestinations) {
    throw new GateError(
      'wrong_state',
      `A credential goes to at most ${LIMITS.credentialDestinations} places.`,
    );
  }
  const fault = policy.config.channels?.map((channel) => valueFault(channel, name, value)).find(Boolean);
  if (fault) throw new GateError('invalid_request', `value: ${fault}`);
  const actor = actorOf(who);
  return changeTenant(gate, { tenantId: tenant_id, actor }, async (tx, set_at) => {
    const owner_user_id = owner && (await memberId(tx, tenant_id, owner));
    const key = { tenant_id, name, owner_id: owner_user_id ?? SHARED };
    const where = { tenant_id_name_owner_id: key };
    const before = await tx.credential.findUnique({ where });
    if (!before && (await tx.credential.count({ where: { tenant_id } })) >= LIMITS.credentials) {
      throw new GateError('wrong_state', `A tenant holds at most ${LIMITS.credentials} credentials.`);
    }
    if (seen_version !== undefined && seen_version !== (before?.version ?? 0)) {
      const message = 'Someone has changed this credential meanwhile. Nothing was saved. Look at it again.';
      throw new GateError('wrong_state', message);
    }
    const stored = before ? (JSON.parse(before.terms) as Terms) : undefined;
    const terms: Terms = { ...binding, oauth: clientAfter(oauth, stored?.oauth) };
    const label = { ...key, terms: canonicalJson(terms) };
    const version = (before?.version ?? 0) + 1;
    const row = { ...label, ...(await gate.vault.seal(tx, label, value)), version, actor, set_at };
    await tx.credential.upsert({ where, create: row, update: row });
    await followCredential(gate, tx, set_at, tenant_id, name);
    return {
      events: [{ event_type: 'credential_set', payload: { name, owner_user_id, version, terms } }],
      value: {
        name,
        owner,
        version,
        oauth: terms.oauth,
        goes_to: binding.destinations.map(describeDestination),
        environments: binding.environments,
      },
    };
  });
});
