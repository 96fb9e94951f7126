import type { IncidentParts } from 'trisluice/sdk';
import type { Point, Reading } from './evidence';
import { SIGNALS, type Signal } from './settings';

export type Hypothesis = IncidentParts['diagnosis']['hypotheses'][number] & { needs: string[] };
export type Read = (signal: Signal) => Promise<Reading>;

export const CAUSES = [
  'downstream_throttling',
  'input_burst',
  'partition_skew',
  'resource_contention',
] as const;
export type Cause = (typeof CAUSES)[number];

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const median = (points: Point[]) =>
  points.map(([, value]) => value).sort((a, b) => a - b)[Math.floor(points.length / 2)] ?? 0;
const shown = (value: number) => String(Number(Number(value.toFixed(3)).toPrecision(3)));

/** The level in the window's first quarter, just before its end, and at its end. */
function levels(points: Point[]) {
  const recent = Math.max(3, Math.ceil(points.length / 10));
  return {
    usual: median(points.slice(0, Math.ceil(points.length / 4))),
    earlier: median(points.slice(-2 * recent, -recent)),
    now: median(points.slice(-recent)),
  };
}

/** A signal has risen if it is `times` its usual level, and above `floor`. */
type Threshold = [signal: Signal, times: number, floor: number];

/** `all` must have risen for the cause to be supported. `also` speaks for it, and is not enough alone. */
async function weigh(
  cause: Cause,
  read: Read,
  all: Threshold[],
  also: Threshold[] = [],
): Promise<Hypothesis> {
  const weighed: Hypothesis = { cause, status: 'open', for: [], against: [], needs: [] };
  const risen = new Set<Signal>();
  for (const [signal, times, floor] of [...all, ...also]) {
    const { step_id, series } = await read(signal);
    const [title, unit] = SIGNALS[signal];
    if (series.length === 0) {
      weighed.needs.push(`${title}: the query "${signal}" returns no data.`);
      continue;
    }
    const level = (when: 'usual' | 'now') => sum(series.map(({ points }) => levels(points)[when]));
    if (level('now') > Math.max(level('usual') * times, floor)) risen.add(signal);
    const text = `${title} went from ${shown(level('usual'))} to ${shown(level('now'))} (${unit}).`;
    weighed[risen.has(signal) ? 'for' : 'against'].push({ text, evidence: [step_id] });
  }
  if (weighed.needs.length > 0) return weighed;
  if (all.every(([signal]) => risen.has(signal))) return { ...weighed, status: 'supported' };
  if (risen.size <= 1) return { ...weighed, status: 'refuted' };
  return { ...weighed, needs: ['The sink’s own metrics: only some signs of throttling are there.'] };
}

async function skew(read: Read): Promise<Hypothesis> {
  const { step_id, series } = await read('lag');
  const base = { cause: 'partition_skew', for: [], against: [], needs: [] };
  if (series.length < 2)
    return { ...base, status: 'open', needs: ['Lag by partition: the query "lag" returns one series.'] };
  const grown = series.map(({ points }) => Math.max(0, levels(points).now - levels(points).usual));
  const share = Math.max(...grown) / (sum(grown) || 1);
  const skewed = share > Math.min(0.9, 3 / series.length);
  const text = `The worst of ${series.length} partitions has ${Math.round(share * 100)}% of the new backlog.`;
  return {
    ...base,
    status: skewed ? 'supported' : 'refuted',
    [skewed ? 'for' : 'against']: [{ text, evidence: [step_id] }],
  };
}

export const CHECKS: Record<Cause, (read: Read) => Promise<Hypothesis>> = {
  downstream_throttling: (read) =>
    weigh(
      'downstream_throttling',
      read,
      [
        ['sink_errors', 3, 0.5],
        ['sink_retries', 3, 0.5],
        ['backpressure', 2, 0.25],
      ],
      [['sink_latency', 1.5, 0]],
    ),
  input_burst: (read) => weigh('input_burst', read, [['input_rate', 1.75, 0]]),
  partition_skew: skew,
  resource_contention: (read) => weigh('resource_contention', read, [['cpu_wait', 3, 0.25]]),
};

/** Whether the alert is true: that there is a backlog beyond what is tolerated. */
export async function falseAlert(read: Read, toleratedLag: number): Promise<Hypothesis> {
  const { step_id, series } = await read('lag');
  const base = { cause: 'false_alert', for: [], against: [], needs: [] };
  if (series.length === 0)
    return { ...base, status: 'open', needs: ['Lag by partition: the query "lag" returns no data.'] };
  const [earlier = 0, now = 0] = (['earlier', 'now'] as const).map((when) =>
    sum(series.map(({ points }) => levels(points)[when])),
  );
  const isFalse = now <= toleratedLag;
  const text = `The backlog is ${shown(now)} records, and was ${shown(earlier)} shortly before. Up to ${toleratedLag} is tolerated.`;
  return {
    ...base,
    status: isFalse ? 'supported' : 'refuted',
    [isFalse ? 'for' : 'against']: [{ text, evidence: [step_id] }],
  };
}

/** A cause is named only if it alone is supported, and every other is refuted. */
export function conclude(weighed: Hypothesis[]): IncidentParts['diagnosis'] {
  const supported = weighed.filter(({ status }) => status === 'supported').map(({ cause }) => cause);
  const needs = weighed.flatMap((each) => each.needs);
  if (supported.length > 1) needs.push(`Which came first: ${supported.join(' or ').replaceAll('_', ' ')}.`);
  if (supported.length + needs.length === 0)
    needs.push('Another hypothesis: the evidence refutes all of these.');
  return {
    cause: needs.length === 0 ? (supported[0] ?? null) : null,
    needs,
    hypotheses: weighed.map(({ needs: _needs, ...hypothesis }) => hypothesis),
  };
}
