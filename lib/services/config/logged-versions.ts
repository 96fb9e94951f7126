import type { Transaction } from '@/lib/db/database';
import { ADMIN_STREAM, type AdminPayloads } from '@/lib/domain/admin-events';

export interface LoggedVersion {
  seq: number;
  ts: string;
  actor: string;
  payload: AdminPayloads['config_changed'];
}

/**
 * The latest versions whose event holds `text`. The log names what each version changed, so an entry's history is
 * found without reading every configuration. The caller checks `payload.changes`: `text` may match elsewhere.
 */
export async function loggedVersions(
  tx: Transaction,
  tenantId: string,
  text: string,
  limit: number,
  before = 2 ** 31 - 1,
) {
  const rows = await tx.$queryRaw<{ body: string }[]>`
    SELECT body FROM events
    WHERE tenant_id = ${tenantId} AND stream_id = ${ADMIN_STREAM} AND seq < ${before}
      AND strpos(body, '"event_type":"config_changed"') > 0 AND strpos(body, ${text}) > 0
    ORDER BY seq DESC LIMIT ${limit}`;
  return rows.map(({ body }) => JSON.parse(body) as LoggedVersion);
}
