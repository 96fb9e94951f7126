import type { Database, Transaction } from '@/lib/db/database';
import { GENESIS } from '@/lib/proof/chain';
import { rows } from '@/lib/queries/sql';

/** Raw: a conditional upsert, so that one node alone gets a tenant that is due. */
export const claimTenant = (db: Database, now: Date, next: Date) => rows<{ tenant_id: string }>(db)`
  INSERT INTO watches AS w (tenant_id, due_at, verified_leaves)
  SELECT id, ${next}, 0 FROM tenants t LEFT JOIN watches d ON d.tenant_id = t.id
  WHERE d.due_at IS NULL OR d.due_at <= ${now} ORDER BY d.due_at NULLS FIRST, id LIMIT 1
  ON CONFLICT (tenant_id) DO UPDATE SET due_at = ${next} WHERE w.due_at <= ${now} RETURNING tenant_id`;

const RUNS_A_SWEEP = 2;
const AMONG_LATEST = 200;
/** A longer run would hold the node up, and is replayed only when someone asks. */
const MOST_EVENTS = 5_000;

/** Raw: a random draw, among finished runs that have not been replayed and have nothing erased. */
export const drawRunsToReplay = (db: Database, tenantId: string) => rows<{ run_id: string }>(db)`
  SELECT run_id FROM (
    SELECT run_id FROM runs WHERE tenant_id = ${tenantId} AND ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT ${AMONG_LATEST}) r
  WHERE NOT EXISTS (SELECT 1 FROM checks c WHERE c.tenant_id = ${tenantId} AND c.kind = 'replay' AND c.subject = r.run_id)
    AND (SELECT seq FROM streams s WHERE s.tenant_id = ${tenantId} AND s.stream_id = 'run:' || r.run_id) <= ${MOST_EVENTS}
    AND NOT EXISTS (SELECT 1 FROM blobs b WHERE b.tenant_id = ${tenantId} AND b.stream_id = 'run:' || r.run_id AND erased_seq IS NOT NULL)
  ORDER BY random() LIMIT ${RUNS_A_SWEEP}`;

/** The events of one stream, from one head that was sealed to the next. */
export type Stretch = Record<'stream_id' | 'from_hash' | 'hash', string> & Record<'from_seq' | 'seq', number>;

/** Raw: each leaf is joined to the one before it in its stream. */
export const readStretches = (db: Database, tenantId: string, from: number, limit: number) =>
  rows<Stretch & { position: number }>(db)`
    SELECT l.position::float8, l.stream_id, l.seq, l.hash, coalesce(p.seq, 0) AS from_seq, coalesce(p.hash, ${GENESIS}) AS from_hash
    FROM (SELECT * FROM seal_leaves WHERE tenant_id = ${tenantId} AND position >= ${from} ORDER BY position LIMIT ${limit}) l
    LEFT JOIN LATERAL (SELECT seq, hash FROM seal_leaves
      WHERE tenant_id = ${tenantId} AND stream_id = l.stream_id AND seq < l.seq ORDER BY seq DESC LIMIT 1) p ON true
    ORDER BY l.position`;

/** Raw: it joins two array columns. Mail that was put off is not sent later to someone who is no longer a recipient. */
export const stopOwingOthers = (tx: Transaction, tenantId: string, channel: string, to: string[] = []) =>
  tx.$executeRaw`UPDATE deliveries SET refused = refused || deferred, deferred = '{}', retry_at = NULL
    WHERE tenant_id = ${tenantId} AND channel = ${channel} AND status = 'partial' AND NOT deferred <@ ${to}::text[]`;

/** Raw: a conditional upsert, so that one node alone holds each chat app's connection. It gives those that this node holds. */
export const leaseChatApps = (db: Database, keys: string[], node: string, now: Date, until: Date) =>
  rows<{ app_key: string }>(db)`
    INSERT INTO chat_connections AS c (app_key, node, lease_until)
    SELECT app_key, ${node}, ${until} FROM unnest(${keys}::text[]) AS app_key ORDER BY app_key
    ON CONFLICT (app_key) DO UPDATE SET node = ${node}, lease_until = ${until}, connected = c.connected AND c.node = ${node}
    WHERE c.node = ${node} OR c.lease_until <= ${now} RETURNING app_key`;
