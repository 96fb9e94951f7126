import { explain, type IncidentParts, type Run } from 'trisluice/sdk';
import { z } from 'zod';
import { Evidence, windowOf } from './evidence';
import { CAUSES, CHECKS, conclude, falseAlert } from './hypotheses';
import type { Planner } from './planner';
import { WRITE } from './registration';
import type { Settings, Signal } from './settings';

export interface AgentOptions {
  settings: Settings;
  planner: Planner;
  /** It records its plan, and proposes nothing. */
  planOnly?: boolean;
  signal?: AbortSignal;
}

const JobConfig = z.object({ version: z.int(), sink_concurrency: z.int() });

/** For the causes that fewer writers would not help. */
const ADVICE: Record<string, string> = {
  false_alert: 'There is no backlog. Check the alert’s rule.',
  input_burst: 'The input has risen. Let it drain, or add capacity.',
  partition_skew: 'One partition has most of the input. Look at the producer’s keys.',
  resource_contention: 'The job waits for processors. Look at what shares its machine.',
};

/** The fixed flow for one alert. On resuming and in replay, the alert is the one in the record. */
export async function handleIncident(
  run: Run,
  given: IncidentParts['alert'] | undefined,
  options: AgentOptions,
): Promise<string> {
  const alert = await run.record('alert', undefined, () => given);
  if (!alert) throw new Error(`Run ${run.run_id} holds no alert.`);
  await run.incident('alert', alert);

  const { diagnosis, cited } = await diagnose(run, alert, options);
  await run.incident('diagnosis', diagnosis);
  const outcome =
    diagnosis.cause === 'downstream_throttling'
      ? await relieveSink(run, cited, options)
      : (ADVICE[diagnosis.cause ?? ''] ?? `Cannot yet distinguish. ${diagnosis.needs?.join(' ')}`);
  await run.finish('completed', outcome);
  return outcome;
}

async function diagnose(run: Run, alert: IncidentParts['alert'], { settings, planner }: AgentOptions) {
  const { resource } = settings;
  const evidence = new Evidence(
    run,
    settings,
    windowOf(settings, new Date(alert.started_at), await run.now()),
  );
  const read = (signal: Signal) => evidence.read(signal);
  const validity = await falseAlert(read, settings.tolerated_lag);
  const [checked, others] = [[validity], [] as string[]];

  if (validity.status === 'refuted') {
    const context: Record<string, unknown> = {};
    const asked = {
      get_recent_changes: { limit: 10 },
      get_checkpoint_summary: {},
      get_job_logs: { limit: 30 },
    };
    for (const [tool, params] of Object.entries(asked)) {
      const call = await run.call(tool, { resource, ...params }, { step_id: tool });
      if (call.status === 'succeeded') others.push(call.step_id);
      context[tool] = call.result;
    }
    for (;;) {
      const [first, ...rest] = CAUSES.filter((cause) => !checked.some((each) => each.cause === cause));
      if (!first) break;
      const proposed =
        rest.length > 0 && (await planner(run, { checked, remaining: [first, ...rest], context }));
      checked.push(await CHECKS[rest.find((cause) => cause === proposed) ?? first](read));
    }
    await read('throughput');
  }

  const cited = [...[...evidence.readings.values()].map(({ step_id }) => step_id), ...others];
  await run.incident('evidence', { evidence: cited, charts: evidence.charts() });
  return { diagnosis: conclude(checked), cited };
}

/** A sink that is overwhelmed does more with fewer writers. That holds for this cause, and is no general advice. */
async function relieveSink(
  run: Run,
  cited: string[],
  { settings, planOnly, signal }: AgentOptions,
): Promise<string> {
  const { resource, observe_seconds, concurrency } = settings;
  const read = await run.call('get_job_config', { resource }, { step_id: 'get_job_config' });
  const config = JobConfig.safeParse(read.result).data;
  if (read.status !== 'succeeded' || !config)
    return 'The job’s configuration could not be read, so there is no plan.';
  const before = config.sink_concurrency;
  const after = Math.max(concurrency.min, Math.floor(before / 2));
  if (after >= before) return 'The concurrency is already at its least. The sink itself needs more room.';

  const evidence = [...cited, read.step_id];
  const plan = {
    plan_id: `${run.run_id}-plan-1`,
    resource,
    action: WRITE,
    before,
    after,
    expected_config_version: config.version,
    evidence,
    observe_seconds,
    rollback_to: before,
  };
  const summary = `The sink is refusing writes. Lower the concurrency from ${before} to ${after}, and observe for ${observe_seconds} s.`;
  await run.incident('plan', { summary, tool: WRITE, params: plan, evidence });
  if (planOnly) return `Planned, and not proposed: ${summary}`;

  const proposed = await run.call(WRITE, plan, { step_id: 'plan-1', reason: summary, evidence, signal });
  const call = await run.aftermath(proposed, { signal });
  return call.observation?.verdict ? `The plan ran. Observed: ${call.observation.verdict}.` : explain(call);
}
