import type { Database, Transaction } from '@/lib/db/database';
import type { Session } from '@/lib/db/generated/client';
import { rows } from '@/lib/queries/sql';

/** Raw: a row lock. An account spans tenants, so the tenant's lock does not cover it. This holds it until the commit. */
export async function lockAccount(tx: Transaction, email: string) {
  await tx.$queryRaw`SELECT 1 FROM users WHERE email = ${email} FOR NO KEY UPDATE`;
  return tx.user.findUniqueOrThrow({ where: { email }, include: { memberships: true } });
}

/** Raw: it inserts only while `provedHash` stands, so a password changed during the check leaves no session behind. */
export async function openSession(
  db: Database,
  session: Omit<Session, 'by_sso' | 'passkey_id'>,
  provedHash: string,
) {
  const made = await rows(db)`
    INSERT INTO sessions (secret_hash, tenant_id, user_id, created_at, expires_at)
    SELECT ${session.secret_hash}, m.tenant_id, u.id, ${session.created_at}::timestamptz, ${session.expires_at}::timestamptz
    FROM users u JOIN memberships m ON m.user_id = u.id
    WHERE u.id = ${session.user_id} AND m.tenant_id = ${session.tenant_id}
      AND coalesce(m.password_hash, u.password_hash) = ${provedHash} FOR SHARE RETURNING 1`;
  return made.length === 1;
}
