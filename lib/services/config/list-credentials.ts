import type { List } from '@/lib/core/wire';
import { covers, describeDestination, usesOf } from '@/lib/domain/config/credentials/destinations';
import type { OAuthClient, Terms } from '@/lib/domain/config/credentials/terms';
import { emailsOf } from '@/lib/services/people/list-users';
import { service } from '@/lib/services/service';

export interface CredentialItem {
  name: string;
  owner?: string;
  /** `moved`: the configuration now sends it somewhere that it was not set for. `unreadable`: this node lacks its key. */
  state: 'set' | 'missing' | 'revoked' | 'moved' | 'unreadable';
  goes_to: string[];
  /** Nothing names it any longer, so it cannot be set again. */
  unused?: true;
  set_at?: string;
  version?: number;
  oauth?: OAuthClient;
}

/** Those that are stored, and those that the configuration names and nobody has set. No value leaves. */
export const listCredentials = service('read_config', async (gate, who): Promise<List<CredentialItem>> => {
  const uses = usesOf((await gate.authorities.current(who.tenantId)).policy.config);
  const rows = await gate.db.prisma.credential.findMany({
    where: { tenant_id: who.tenantId },
    orderBy: [{ name: 'asc' }, { owner_id: 'asc' }],
  });
  const emails = await emailsOf(
    gate,
    rows.map(({ owner_id }) => owner_id),
  );
  const stored = rows.map((row): CredentialItem => {
    const terms = JSON.parse(row.terms) as Terms;
    const fits = uses.every((use) => use.credential !== row.name || covers(terms, use));
    const live = gate.vault.opens(row) ? (fits ? 'set' : 'moved') : 'unreadable';
    const goes_to = terms.destinations.map(describeDestination);
    return {
      name: row.name,
      owner: emails.get(row.owner_id),
      state: row.sealed === null ? 'revoked' : live,
      goes_to,
      unused: uses.every((use) => use.credential !== row.name) || undefined,
      version: row.version,
      oauth: terms.oauth,
      set_at: row.set_at.toISOString(),
    };
  });
  const unset = [...new Set(uses.map(({ credential }) => credential))].filter(
    (name) => !rows.some((row) => row.name === name),
  );
  return {
    items: [...stored, ...unset.map((name): CredentialItem => ({ name, state: 'missing', goes_to: [] }))],
    next_cursor: null,
  };
});
