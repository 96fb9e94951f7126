import { setTimeout as sleep } from 'node:timers/promises';
import { Trisluice } from 'trisluice/sdk';
import { startJob } from '../ops-agent/job/server';
import { settingsFor } from '../ops-agent/job/settings';
import { CONTEXT, gateConfig } from '../ops-agent/registration';
import { modelPlanner, rulePlanner } from '../ops-agent/planner';
import { startService } from '../ops-agent/service';
import { namedModel } from '../shared/model';
import { CONSOLE_URL, GATE_URL, keyFor } from './operator';

const WELL_MS = 15_000;
const BEHIND_RECORDS = 4_000;

/** The operations example, with no Prometheus: the job keeps its own metrics, and this sends its alert. */
export async function prepareStream() {
  const job = await startJob({ resource: 'orders-etl', rate: 1_000, concurrency: 16 });
  const settings = settingsFor(job, { observe_seconds: 30 });

  async function breakLater(webhook: string) {
    await sleep(WELL_MS);
    job.stream.sink.shrink(9);
    while (job.stream.lag.reduce((sum, lag) => sum + lag) < BEHIND_RECORDS) await sleep(500);
    const labels = { alertname: settings.alert.name, stream_job: job.resource };
    const alert = {
      status: 'firing',
      labels,
      annotations: { summary: 'The backlog is growing.' },
      startsAt: new Date(),
    };
    await fetch(webhook, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ alerts: [alert] }),
    });
  }

  async function start(): Promise<string> {
    const model = namedModel(process.env);
    const gate = new Trisluice({ url: GATE_URL, key: await keyFor(CONTEXT, 'ops_bot') });
    const { url } = await startService(gate, {
      settings,
      planner: model ? modelPlanner(model) : rulePlanner,
    });
    breakLater(`${url}/alerts`).catch((error: unknown) =>
      console.error(`The stream job’s alert was not taken: ${error}`),
    );
    return `In half a minute a stream job falls behind. Its agent’s diagnosis appears at ${CONSOLE_URL}/incidents`;
  }

  return { config: gateConfig(settings), start };
}
