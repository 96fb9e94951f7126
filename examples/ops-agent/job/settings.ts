import { settingsSchema, type Settings } from '../settings';
import { jobQueries } from './metrics';
import type { Job } from './server';

/** The agent's settings for the sample job, at a pace that suits a demonstration. */
export function settingsFor(job: Job, more: Partial<Settings> = {}): Settings {
  const { url, resource, idempotent } = job;
  return settingsSchema.parse({
    resource,
    prometheus: url,
    alert: { name: 'ConsumerLagGrowing', resource_label: 'stream_job' },
    window_seconds: 18,
    observe_seconds: 14,
    tolerated_lag: 500,
    queries: jobQueries(resource),
    control: {
      config: `${url}/config`,
      sink_concurrency: `${url}/config/sink-concurrency`,
      changes: `${url}/changes`,
      checkpoints: `${url}/checkpoints`,
      logs: `${url}/logs`,
      idempotent,
      lookup: idempotent ? `${url}/operations/{operation_id}` : undefined,
      timeout_seconds: 5,
    },
    ...more,
  });
}
