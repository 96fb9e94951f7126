import { Hono } from 'hono';
import type { Signal } from '../settings';
import { Stream, type Counters } from './stream';

const RATE_SECONDS = 4;
const KEPT_SECONDS = 3_600;

/** Each signal but the lag is one counter's rate, or the ratio of two. */
const RATES: Record<Exclude<Signal, 'lag'>, [keyof Counters, per?: keyof Counters]> = {
  input_rate: ['records_in'],
  throughput: ['records_out'],
  sink_latency: ['sink_write_seconds', 'sink_writes'],
  sink_errors: ['sink_errors'],
  sink_retries: ['sink_retries'],
  backpressure: ['backpressure_seconds'],
  cpu_wait: ['cpu_wait_seconds'],
  failures: ['sink_timeouts'],
  duplicates: ['duplicates'],
};

/** The PromQL that reads this job's signals. */
export function jobQueries(resource: string): Record<Signal, string> {
  const of = `{stream_job="${resource}"}`;
  const rate = (counter?: string) => counter && `sum(rate(job_${counter}_total${of}[${RATE_SECONDS}s]))`;
  const rates = Object.entries(RATES).map(([signal, counters]) => [signal, counters.map(rate).join(' / ')]);
  return { lag: `sum by (partition) (job_lag${of})`, ...Object.fromEntries(rates) } as Record<Signal, string>;
}

/** In Prometheus's text format. `hidden` names the counters that a broken exporter leaves out. */
export function exposition(resource: string, { counters, lag }: Stream, hidden?: RegExp): string {
  const lines = [
    ...Object.entries(counters)
      .filter(([name]) => !hidden?.test(name))
      .map(([name, value]) => `job_${name}_total{stream_job="${resource}"} ${value}`),
    ...lag.map(
      (records, partition) => `job_lag{stream_job="${resource}",partition="${partition}"} ${records}`,
    ),
  ];
  return `${lines.join('\n')}\n`;
}

/** Where there is no Prometheus: the job keeps its own history, and answers just the queries of `jobQueries`. */
export function ownHistory(resource: string, stream: Stream) {
  const samples: { at: number; counters: Counters; lag: number[] }[] = [];
  const timer = setInterval(() => {
    if (samples.push({ at: Date.now() / 1000, counters: stream.counters, lag: stream.lag }) > KEPT_SECONDS)
      samples.shift();
  }, 1000);
  const signals = new Map(
    Object.entries(jobQueries(resource)).map(([signal, query]) => [query, signal as Signal]),
  );

  function valuesAt(signal: Signal | undefined, at: number): number[] {
    const position = samples.findLastIndex((sample) => sample.at <= at);
    const [then, now] = [samples[Math.max(0, position - RATE_SECONDS + 1)], samples[position]];
    if (!signal || !then || !now || then === now) return [];
    if (signal === 'lag') return now.lag;
    const [counter, per] = RATES[signal];
    const grown = (name: keyof Counters) => now.counters[name] - then.counters[name];
    return [grown(counter) / (per ? grown(per) : now.at - then.at)];
  }
  const answer = (result: object[]) => ({ status: 'success', data: { result } });
  const labels = (signal: Signal | undefined, partition: number) =>
    signal === 'lag' ? { partition: String(partition) } : {};

  const app = new Hono()
    .get('/api/v1/query', (c) => {
      const [query = '', at] = [c.req.query('query'), Date.now() / 1000];
      const values = valuesAt(signals.get(query.replace(/^sum\((.*)\)$/s, '$1')), at);
      const total = values.reduce((sum, value) => sum + value, 0);
      return c.json(answer(values.length > 0 ? [{ metric: {}, value: [at, String(total)] }] : []));
    })
    .get('/api/v1/query_range', (c) => {
      const signal = signals.get(c.req.query('query') ?? '');
      const [start = 0, end = 0, step = 1] = ['start', 'end', 'step'].map((name) =>
        Number(c.req.query(name)),
      );
      const series: { metric: object; values: [number, string][] }[] = [];
      for (
        let at = Math.max(start, end - KEPT_SECONDS), left = KEPT_SECONDS;
        at <= end && left-- > 0;
        at += step
      ) {
        valuesAt(signal, at).forEach((value, partition) =>
          (series[partition] ??= { metric: labels(signal, partition), values: [] }).values.push([
            at,
            String(value),
          ]),
        );
      }
      return c.json(answer(series));
    });
  return { app, stop: () => clearInterval(timer) };
}
