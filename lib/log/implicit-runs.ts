import type { Database } from '@/lib/db/database';
import { readTogether } from '@/lib/db/read-together';
import type { CallStep, RunState } from '@/lib/domain/run/state';

export interface ImplicitRuns {
  /** The one that holds the key, or else the one that takes its calls. */
  standing?: RunState;
  standingBytes: number;
  /** Those that have rolled over and are still open, newest first. */
  former: RunState[];
  /** The latest call, of any run, with the fingerprint that was asked about. */
  twin?: { run_id: string; step: CallStep };
}

/** An expression over `streams`. A bundle holds far more of joined requests than of stored bytes, so those count for less. */
export const ROLLOVER_BYTES = 'greatest(bytes, joined_bytes / 16)';

const IMPLICIT_RUNS = `
  SELECT (
    SELECT json_agg(s ORDER BY r.started_at DESC) FROM (
      SELECT tenant_id, run_id, started_at FROM runs WHERE implicit_key = $2
      UNION ALL SELECT tenant_id, run_id, started_at FROM runs WHERE former_key = $2) r,
    LATERAL (SELECT state::json AS run, ${ROLLOVER_BYTES} AS bytes FROM streams WHERE tenant_id = $1 AND stream_id = 'run:' || r.run_id LIMIT 1) s
    WHERE r.tenant_id || '' = $1) AS runs, (
    SELECT json_object_agg(wanted, t) FROM unnest((SELECT $3::text[])) wanted, LATERAL (
      SELECT run_id, state::json AS step FROM steps
      WHERE fingerprint = wanted AND kind = 'call' AND tenant_id || '' = $1 ORDER BY created_at DESC, seq DESC LIMIT 1) t) AS twins`;

interface Row {
  runs: { run: RunState; bytes: number }[] | null;
  twins: Record<string, ImplicitRuns['twin']> | null;
}

export async function readImplicitRuns(
  db: Database,
  tenantId: string,
  keyId: string,
  fingerprint = '',
): Promise<ImplicitRuns> {
  const read = (fingerprints: string[]) =>
    db.pool.query<Row>({
      name: 'read_implicit_runs',
      text: IMPLICIT_RUNS,
      values: [tenantId, keyId, fingerprints],
    });
  const { rows } = await readTogether(db, ['implicit_runs', tenantId, keyId], read, fingerprint);
  const runs = rows[0]?.runs ?? [];
  const standing = runs.find(({ run }) => run.key_held_until) ?? runs.find(({ run }) => !run.continued_in);
  const former = runs.map(({ run }) => run).filter((run) => run.continued_in && run.status === 'running');
  return {
    standing: standing?.run,
    standingBytes: standing?.bytes ?? 0,
    former,
    twin: rows[0]?.twins?.[fingerprint],
  };
}
