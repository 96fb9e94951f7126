import type { Run } from 'trisluice/sdk';
import { z } from 'zod';
import { longestSpan, MOST_POINTS } from './registration';
import { SIGNALS, type Settings, type Signal } from './settings';

export type Point = [ms: number, value: number];

/** One signal over the incident's window. It has no series if the metric is missing. */
export interface Reading {
  step_id: string;
  series: { name: string; points: Point[] }[];
}

const Matrix = z.object({
  data: z.object({
    result: z.array(
      z.object({
        metric: z.record(z.string(), z.string()),
        values: z.array(z.tuple([z.number(), z.string()])),
      }),
    ),
  }),
});

const LEAST_POINTS = 6;
const FRESH_STEPS = 2;

export interface TimeWindow {
  start: number;
  end: number;
  step: number;
}

/** In seconds, from before the alert began until now. All the evidence is from this one window. */
export function windowOf(settings: Settings, alertStart: Date, now: Date): TimeWindow {
  const end = Math.floor(now.getTime() / 1000);
  const began = Math.min(Math.floor(alertStart.getTime() / 1000), end);
  const start = Math.max(began - settings.window_seconds, end - longestSpan(settings));
  return { start, end, step: Math.ceil((end - start) / MOST_POINTS) };
}

/** A series that is too short, or that stopped some time ago, says nothing about now. */
export function seriesIn(answer: unknown, { end, step }: TimeWindow): Reading['series'] {
  return (Matrix.safeParse(answer).data?.data.result ?? [])
    .map(({ metric, values }) => ({
      name: Object.entries(metric).flat().join(' ') || 'all',
      points: values
        .map(([at, value]): Point => [at * 1000, Number(value)])
        .filter(([, value]) => Number.isFinite(value)),
    }))
    .filter(
      ({ points }) =>
        points.length >= LEAST_POINTS && (points.at(-1)?.[0] ?? 0) >= (end - FRESH_STEPS * step) * 1000,
    );
}

/** Reads each signal through the gate, once, when a check first needs it. */
export class Evidence {
  readonly readings = new Map<Signal, Reading>();

  constructor(
    private readonly run: Run,
    private readonly settings: Settings,
    private readonly window: TimeWindow,
  ) {}

  async read(signal: Signal): Promise<Reading> {
    const known = this.readings.get(signal);
    if (known) return known;
    const { resource, queries } = this.settings;
    const call = await this.run.call(
      'get_job_metrics',
      { resource, query: queries[signal], ...this.window },
      { step_id: `metric:${signal}` },
    );
    const reading = {
      step_id: call.step_id,
      series: call.status === 'succeeded' ? seriesIn(call.result, this.window) : [],
    };
    this.readings.set(signal, reading);
    return reading;
  }

  /** A chart holds so many series. Of a job with more partitions, it shows those that are furthest behind. */
  charts() {
    const last = ({ points }: Reading['series'][number]) => points.at(-1)?.[1] ?? 0;
    return [...this.readings].map(([signal, { series }]) => {
      const [title, unit] = SIGNALS[signal];
      return {
        title,
        unit,
        series: series.length > 8 ? series.toSorted((a, b) => last(b) - last(a)).slice(0, 8) : series,
      };
    });
  }
}
