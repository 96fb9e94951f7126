import { Counter, Gauge, Registry } from 'prom-client';
import { CALL_STATUSES } from '@/lib/core/vocabulary';
import { ALERT_KINDS } from '@/lib/domain/alerts/rules';
import { authorise, type Staff } from '@/lib/domain/permissions';
import { OPEN_STATUSES } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';

const ENDED = [...CALL_STATUSES.filter((status) => !OPEN_STATUSES.includes(status)), 'edited'];
const by = (column: string, from: string) =>
  `SELECT ${column} AS label, count(*)::float8 AS value FROM ${from} GROUP BY 1`;
const total = (value: string, from: string) =>
  `SELECT '' AS label, coalesce(${value}, 0)::float8 AS value FROM ${from}`;
const CALLS = `steps WHERE tenant_id = $1 AND kind = 'call'`;
const CLOSED = `approvals WHERE tenant_id = $1 AND status IN ('approved', 'rejected', 'edited', 'expired') AND closed_at > requested_at`;

/** A name that ends in `_total` is a counter. Every value of a label is listed, so that a rate starts from 0. */
const METRICS: Record<string, [help: string, sql: string, label?: [string, readonly string[]]]> = {
  calls_total: ['Calls that have ended.', by('status', CALLS), ['status', ENDED]],
  open_calls: [
    'Calls that have not ended.',
    by('status', `${CALLS} AND status IN ('${OPEN_STATUSES.join("', '")}')`),
    ['status', OPEN_STATUSES],
  ],
  approvals_total: [
    'Requests that have closed.',
    by('status', CLOSED),
    ['status', ['approved', 'rejected', 'edited', 'expired']],
  ],
  approval_wait_seconds_total: [
    'The time that they were pending.',
    total('sum(extract(epoch FROM least(closed_at, expires_at) - requested_at))', CLOSED),
  ],
  approval_sla_seconds_total: [
    'The time that they were allowed.',
    total('sum(extract(epoch FROM expires_at - requested_at))', CLOSED),
  ],
  recoveries_total: ['Calls whose outcome or sender was lost.', total('count(*)', `${CALLS} AND recovered`)],
  tokens_total: ['Tokens that agents have recorded.', total('sum(tokens)', 'steps WHERE tenant_id = $1')],
  replays_total: [
    'Background replays.',
    by(
      `CASE WHEN ok THEN 'identical' ELSE 'different' END`,
      `checks WHERE tenant_id = $1 AND kind = 'replay'`,
    ),
    ['result', ['identical', 'different']],
  ],
  unverified_streams: [
    'Streams that fail to verify.',
    total('count(*)', `checks WHERE tenant_id = $1 AND kind = 'verify' AND NOT ok`),
  ],
  alerts: [
    'Alerts that have not resolved.',
    by('kind', 'alerts WHERE tenant_id = $1 AND open_key IS NOT NULL'),
    ['kind', ALERT_KINDS],
  ],
  failing_channels: [
    'Channels whose latest attempt failed.',
    total('count(*)', 'channels WHERE tenant_id = $1 AND failures > 0'),
  ],
};

/** One tenant's, read from the store, so every node gives the same. */
export async function readMetrics(gate: Gate, who: Staff): Promise<{ text: string; type: string }> {
  authorise(who, 'audit');
  const registry = new Registry();
  for (const [name, [help, sql, [label, values] = [undefined, ['']]]] of Object.entries(METRICS)) {
    const { rows } = await gate.db.pool.query<{ label: string; value: number }>(sql, [who.tenantId]);
    const options = {
      name: `trisluice_${name}`,
      help,
      labelNames: label ? [label] : [],
      registers: [registry],
    };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    for (const value of values)
      metric.inc(label ? { [label]: value } : {}, rows.find((row) => row.label === value)?.value ?? 0);
  }
  return { text: await registry.metrics(), type: registry.contentType };
}
