import { sha256 } from '@/lib/core/hash';
import { newId } from '@/lib/core/ids';
import type { Transaction } from '@/lib/db/database';
import type { Held } from '@/lib/domain/access';
import type { Edit } from '@/lib/domain/config/change/edits';
import type { Person } from '@/lib/domain/permissions';
import type { TenantChange } from '@/lib/log/change-tenant';
import type { ConfigSource } from '@/lib/log/config-versions';

/** The `source` of a change to people. It has one edit. */
export const ACCESS = 'access';

export interface AccessEdit {
  kind: 'member' | 'invitation' | 'sso_rule';
  name: string;
  before: Held | null;
  /** `password` says who set one, and never what it is. */
  after: Held & { password?: string };
}

/** The `source` of a change that lets a passkey sign votes, and the kind of its one edit. */
export const PASSKEY = 'passkey';

export interface PasskeyEdit {
  kind: typeof PASSKEY;
  /** Its owner's address. */
  name: string;
  before: null;
  after: { name: string; fingerprint: string };
}

export interface Waiting {
  change_id: string;
  waits_for: 'admin' | 'operator';
}

interface Proposal extends Pick<Waiting, 'waits_for'> {
  change_id?: string;
  diff: Edit[] | AccessEdit[] | PasskeyEdit[];
  changes: string[];
  source: ConfigSource | typeof ACCESS | typeof PASSKEY;
  reason?: string;
  secret_hash?: string;
}

/** Inside `changeTenant`: stores a change that waits for another's word. */
export async function holdChange(
  tx: Transaction,
  now: Date,
  who: Person,
  { change_id = newId('chg'), diff, changes, ...rest }: Proposal,
): Promise<TenantChange<Waiting>> {
  const edits = JSON.stringify(diff);
  const proposer = { proposer_id: who.userId, proposed_by: who.email, proposed_at: now };
  await tx.configChange.create({
    data: { tenant_id: who.tenantId, change_id, status: 'waiting', edits, ...rest, ...proposer },
  });
  const value = { change_id, waits_for: rest.waits_for };
  return {
    events: [{ event_type: 'change_proposed', payload: { ...value, digest: sha256(edits), changes } }],
    value,
  };
}

export function describeAccess({ kind, name, after: { roles, groups, password } }: AccessEdit): string {
  const gets = [
    ...roles,
    ...groups.map((group) => `group ${group}`),
    ...(password ? ['a new password'] : []),
  ];
  return `${kind} ${name} gets ${gets.join(', ')}`;
}

export function holdAccessChange(
  tx: Transaction,
  now: Date,
  who: Person,
  edit: AccessEdit,
  secret_hash?: string,
) {
  const changes = [describeAccess(edit)];
  return holdChange(tx, now, who, { diff: [edit], changes, source: ACCESS, waits_for: 'admin', secret_hash });
}
