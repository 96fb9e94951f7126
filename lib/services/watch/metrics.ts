import { Counter, Gauge, Registry } from 'prom-client';
import { CALL_STATUSES } from '@/lib/core/vocabulary';
import { OPEN_STATUSES } from '@/lib/domain/run/state';
import { ALERT_KINDS } from '@/lib/domain/watch/alert-kinds';
import { readTotals } from '@/lib/queries/watch/tally';
import { service } from '@/lib/services/service';

const ENDED = [...CALL_STATUSES.filter((status) => !OPEN_STATUSES.includes(status)), 'edited'];

/** A name that ends in `_total` is a counter. Every value of a label is listed, so that a rate starts from 0. */
const METRICS: Record<string, [help: string, total: string, label?: [string, readonly string[]]]> = {
  calls_total: ['Calls that have ended.', 'calls', ['status', ENDED]],
  open_calls: ['Calls that have not ended.', 'calls', ['status', OPEN_STATUSES]],
  approvals_total: [
    'Requests that have closed.',
    'requests',
    ['status', ['approved', 'rejected', 'edited', 'expired']],
  ],
  approval_wait_seconds_total: ['The time that they were pending.', 'waited'],
  approval_sla_seconds_total: ['The time that they were allowed.', 'allowed'],
  recoveries_total: ['Calls whose outcome or sender was lost.', 'recoveries'],
  tokens_total: ['Tokens that agents have recorded.', 'tokens'],
  cost_dollars_total: ['What the tokens with a price have cost, in US dollars.', 'cost'],
  unpriced_tokens_total: ['Tokens that had no price.', 'unpriced_tokens'],
  replays_total: ['Background replays.', 'replays', ['result', ['identical', 'different']]],
  unverified_streams: ['Streams that fail to verify.', 'unverified'],
  alerts: ['Alerts that have not resolved.', 'alerts', ['kind', ALERT_KINDS]],
  failing_channels: ['Channels whose latest attempt failed.', 'failing_channels'],
};

/** One tenant's, read from the store, so every node gives the same. */
export const readMetrics = service('audit', async (gate, who): Promise<{ text: string; type: string }> => {
  const registry = new Registry();
  const totals = await readTotals(gate.db, who.tenantId);
  for (const [name, [help, total, [label, values] = [undefined, ['']]]] of Object.entries(METRICS)) {
    const rows = totals.filter((row) => row.total === total);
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
});
