import { readFileSync } from 'node:fs';
import { parseDocument } from 'yaml';
import { z } from 'zod';

/** What the agent reads of a job, with the chart's title and unit. Only `lag` is by partition. */
export const SIGNALS = {
  lag: ['Lag by partition', 'records'],
  input_rate: ['Input rate', 'records/s'],
  throughput: ['Throughput', 'records/s'],
  sink_latency: ['Sink latency', 's'],
  sink_errors: ['Sink errors', 'a second'],
  sink_retries: ['Sink retries', 'a second'],
  backpressure: ['Backpressure', 'share of time'],
  cpu_wait: ['Waiting for a processor', 'share of time'],
  failures: ['Failed writes', 'a second'],
  duplicates: ['Duplicate output', 'records/s'],
} as const;
export type Signal = keyof typeof SIGNALS;

const url = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' });
const base = url.transform((text) => text.replace(/\/+$/, ''));
const name = z.string().regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'use up to 64 letters, digits, "_", "-" and "."');
const seconds = z.int().min(10).max(3_600);

export const settingsSchema = z.strictObject({
  tenant: name.default('ops'),
  environment: name.default('prod'),
  resource: name,
  prometheus: base,
  /** With it, an alert that is silenced while the effect is observed makes the verdict inconclusive. */
  alertmanager: base.optional(),
  alert: z.strictObject({ name, resource_label: name }),
  /** How far before the alert's start the evidence begins. It must reach back to when the job was well. */
  window_seconds: seconds.default(1_800),
  observe_seconds: seconds.default(300),
  /** A backlog of up to this many records is no fault. */
  tolerated_lag: z.number().min(0),
  concurrency: z
    .strictObject({ min: z.int().min(1).default(1), max: z.int().min(1).default(64) })
    .prefault({}),
  queries: z.record(z.enum(Object.keys(SIGNALS) as Signal[]), z.string().trim().min(1)),
  control: z.strictObject({
    config: url,
    sink_concurrency: url,
    changes: url,
    checkpoints: url,
    logs: url,
    idempotent: z.boolean().default(false),
    lookup: url.optional(),
    /** The name of a credential in the gate. */
    credential: name.optional(),
    timeout_seconds: z.number().positive().default(30),
  }),
});
export type Settings = z.output<typeof settingsSchema>;

function readYaml(file: string): unknown {
  // YAML lets a lone CR end a line, and this parser does not.
  const document = parseDocument(readFileSync(file, 'utf8').replace(/\r\n?/g, '\n'));
  const [error] = document.errors;
  if (error) throw new Error(`${file}: ${error.message}`);
  const value: unknown = document.toJS();
  if (value === null)
    throw new Error(`${file} is empty, or holds only comments. Start from the example’s job.yaml.`);
  return value;
}

export function readSettings(file: string): Settings {
  const settings = settingsSchema.safeParse(readYaml(file));
  if (settings.success) return settings.data;
  throw new Error(`${file}:\n${z.prettifyError(settings.error)}`);
}
