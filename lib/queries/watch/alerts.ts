import type { RiskLevel } from '@/lib/core/vocabulary';
import type { Database } from '@/lib/db/database';
import type { AlertKind, AlertRule } from '@/lib/domain/watch/alert-kinds';
import { valueIn } from '@/lib/queries/json-text';
import { rows, sql } from '@/lib/queries/sql';
import type { Gate } from '@/lib/runtime/gate';
import { breachOf } from '@/lib/views/watch/alert-rules';
import { tally } from './tally';

/** Something that an alert fires for. `subject` is empty where a kind has one alert at most. */
export interface AlertCause {
  subject: string;
  value: number;
  tool?: string;
  risk_level?: RiskLevel;
  groups?: string[];
}

const HOUR_MS = 3_600_000;

type Finder = (
  db: Database,
  tenant_id: string,
  now: Date,
  threshold?: number | null,
) => Promise<AlertCause[]>;

const EACH: Partial<Record<AlertKind, Finder>> = {
  // Raw: the value is worked out from two columns.
  request_near_sla: (db, tenant_id, now, threshold) => {
    const used = sql`extract(epoch FROM ${now}::timestamptz - requested_at) / extract(epoch FROM expires_at - requested_at)`;
    return rows<AlertCause>(
      db,
    )`SELECT approval_id AS subject, (${used})::float8 AS value, tool, risk_level, groups FROM approvals
      WHERE tenant_id = ${tenant_id} AND status = 'pending' AND expires_at > ${now} AND ${used} >= ${threshold}`;
  },
  // Raw: the time of sending is only in the step's state.
  old_unknown: (db, tenant_id, now, threshold) => {
    const minutes = sql`extract(epoch FROM ${now}::timestamptz - ${valueIn('state', 'dispatched_at')}::timestamptz) / 60`;
    return rows<AlertCause>(db)`SELECT operation_id AS subject, (${minutes})::float8 AS value, tool FROM steps
      WHERE tenant_id = ${tenant_id} AND status = 'unknown' AND ${minutes} >= ${threshold}`;
  },
  open_task: async ({ prisma }, tenant_id) => {
    const select = { operation_id: true, tool: true };
    const tasks = await prisma.step.findMany({ where: { tenant_id, ledger: 'task' }, select });
    return tasks.map((task) => ({
      subject: task.operation_id ?? '',
      value: 1,
      tool: task.tool ?? undefined,
    }));
  },
  verification_failed: async ({ prisma }, tenant_id) => {
    const failed = await prisma.check.findMany({ where: { tenant_id, kind: 'verify', ok: false } });
    return failed.map(({ subject }) => ({ subject, value: 1 }));
  },
};

export async function causesOf(gate: Gate, tenantId: string, rule: AlertRule): Promise<AlertCause[]> {
  if (!rule.enabled) return [];
  const now = gate.clock.now();
  const each = EACH[rule.kind];
  if (each) return each(gate.db, tenantId, new Date(now), rule.threshold);
  const since = now - Math.ceil(rule.window_hours * HOUR_MS);
  const [figures] = await tally(gate.db, { tenantId }, [since, now + 1]);
  const value = figures && breachOf(rule, figures);
  if (value === undefined) return [];
  // A rate that has always been zero has not fallen.
  const where = { tenant_id: tenantId, status: 'blocked', created_at: { lt: new Date(since) } };
  if (
    rule.kind === 'block_rate_zero' &&
    !(await gate.db.prisma.step.findFirst({ where, select: { seq: true } }))
  )
    return [];
  return [{ subject: '', value }];
}
