import type { Gate } from '@/lib/runtime/gate';

const ROWS_AT_ONCE = 5_000;

/** The tables that grow with use and belong to no run, each with what makes a row old. Whatever else is working state prunes itself. */
const OLD_ROWS = {
  alerts: 'resolved_at <= $2',
  chat_messages: 'posted_at <= $2',
  deliveries: 'created_at <= $2',
  server_sign_ins: 'expires_at <= $2',
  sessions: 'expires_at <= $2',
};

export async function pruneWorkingTables(
  { db, background }: Gate,
  tenantId: string,
  cutoff: Date,
): Promise<void> {
  for (const [table, isOld] of Object.entries(OLD_ROWS)) {
    const page = `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM ${table} WHERE tenant_id = $1 AND ${isOld} LIMIT ${ROWS_AT_ONCE} FOR UPDATE SKIP LOCKED))`;
    for (let more = true; more && !background.closing;)
      more = (await db.pool.query(page, [tenantId, cutoff])).rowCount === ROWS_AT_ONCE;
  }
}
