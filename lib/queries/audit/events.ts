import type { Database } from '@/lib/db/database';
import { ADMIN_STREAM, type AdminPayloads } from '@/lib/domain/admin-events';
import type { EventRow } from '@/lib/proof/chain';
import { holds, member } from '@/lib/queries/json-text';
import { and, rows, sql } from '@/lib/queries/sql';

interface Search extends Partial<Record<'afterSeq' | 'beforeSeq' | 'toSeq' | 'limit', number>> {
  /** Left out, it is the tenant's own. */
  stream_id?: string;
  type?: string;
  /** Texts that the body holds, anywhere. */
  holding?: string[];
  newestFirst?: boolean;
  /** Of each stretch of notices of removal in the tenant's own stream, only the last is read. */
  skipsNotices?: boolean;
}

/** Raw: with LIKE the planner expects few matches and may read the whole stream, where this stops at the limit. */
export function findEvents(db: Database, tenantId: string, search: Search) {
  const { stream_id = ADMIN_STREAM, type, holding = [], afterSeq, beforeSeq, toSeq } = search;
  const where = and(
    sql`tenant_id = ${tenantId} AND stream_id = ${stream_id}`,
    afterSeq !== undefined && sql`seq > ${afterSeq}`,
    beforeSeq !== undefined && sql`seq < ${beforeSeq}`,
    toSeq !== undefined && sql`seq <= ${toSeq}`,
    type && holds('body', member('event_type', type)),
    ...holding.map((text) => holds('body', text)),
  );
  const way = search.newestFirst ? sql`DESC` : sql`ASC`;
  const found = (among = sql`true`) =>
    sql`SELECT seq, step_id, hash, body FROM events WHERE ${where} AND ${among} ORDER BY seq ${way} LIMIT ${search.limit}`;
  if (!search.skipsNotices) return rows<EventRow>(db)`${found()}`;
  return rows<EventRow>(db)`
    SELECT e.* FROM (
      SELECT lag(to_seq, 1, 0) OVER (ORDER BY from_seq) AS first, from_seq AS beyond FROM (
        SELECT from_seq, to_seq FROM notice_stretches WHERE tenant_id = ${tenantId} UNION ALL SELECT ${2 ** 31 - 1}::int, NULL) n
      ORDER BY beyond ${way}) gap,
    LATERAL (${found(sql`seq >= first AND seq < beyond`)}) e ORDER BY beyond ${way}, seq ${way} LIMIT ${search.limit}`;
}

/** The tenant's own events, newest first. */
export async function findAdminEvents<Type extends keyof AdminPayloads>(
  db: Database,
  tenantId: string,
  search: Search & { type?: Type },
) {
  type Logged = { ts: string; actor: string; event_type: Type; payload: AdminPayloads[Type] };
  const found = await findEvents(db, tenantId, { skipsNotices: true, ...search, newestFirst: true });
  return found.map(({ seq, hash, body }) => ({ ...(JSON.parse(body) as Logged), seq, hash }));
}

/** Raw: a join on what an event's text holds. The steps whose events name each of these blobs. */
export function findHolders(db: Database, tenantId: string, blobs: { stream_id: string; digest: string }[]) {
  return rows<{ stream_id: string; digest: string; step_id: string }>(db)`
    SELECT b.stream_id, b.digest, e.step_id
    FROM unnest(${blobs.map(({ stream_id }) => stream_id)}::text[], ${blobs.map(({ digest }) => digest)}::text[]) AS b (stream_id, digest)
    JOIN events e ON e.tenant_id = ${tenantId} AND e.stream_id = b.stream_id AND strpos(e.body, b.digest) > 0
    WHERE e.step_id IS NOT NULL GROUP BY 1, 2, 3 ORDER BY min(e.seq)`;
}

/** Raw: three tables in one round trip. Rows of keys, tokens and accounts outlive their revocation. */
export async function namesOf(db: Database, tenantId: string, ids: string[]): Promise<Map<string, string>> {
  const named = await rows<{ id: string; name: string }>(db)`
    SELECT id, email AS name FROM users WHERE id = ANY(${ids})
    UNION ALL SELECT id, agent FROM agent_keys WHERE tenant_id = ${tenantId} AND id = ANY(${ids})
    UNION ALL SELECT t.id, u.email FROM person_tokens t JOIN users u ON u.id = t.user_id
      WHERE t.tenant_id = ${tenantId} AND t.id = ANY(${ids})`;
  return new Map(named.map(({ id, name }) => [id, name]));
}
