import { createHash } from 'node:crypto';
import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';
import { bodyLimit } from 'hono/body-limit';
import type { Trisluice } from 'trisluice/sdk';
import { z } from 'zod';
import { jsonBody, listen } from '../shared/listen';
import { handleIncident, type AgentOptions } from './agent';

const MOST_AT_ONCE = 20;

const Alert = z.object({
  status: z.string(),
  labels: z.record(z.string(), z.string()),
  annotations: z.object({ summary: z.string().optional() }).optional(),
  startsAt: z.iso.datetime({ offset: true }),
});
const Webhook = z.object({ alerts: z.array(Alert).max(1_000) });

/** The same for every repeat of one firing, so the gate itself keeps them to one incident. */
function runIdOf({ labels, startsAt }: z.output<typeof Alert>): string {
  const identity = JSON.stringify([Object.entries(labels).sort(), Date.parse(startsAt)]);
  return `incident-${createHash('sha256').update(identity).digest('hex').slice(0, 12)}`;
}

/** Takes Alertmanager's webhook at `/alerts`. A repeat after a restart resumes its incident. */
export async function startService(
  gate: Trisluice,
  options: AgentOptions & { port?: number; token?: string },
) {
  const { alert: watched, resource } = options.settings;
  const stopping = new AbortController();
  const working = new Map<string, Promise<unknown>>();

  async function open(alert: z.output<typeof Alert>): Promise<string> {
    const run = await gate.openRun({
      run_id: runIdOf(alert),
      goal: `${watched.name} on ${resource}`,
      env: { agent: 'ops-agent' },
    });
    if (run.status !== 'running' || working.has(run.run_id)) return run.run_id;
    const summary = alert.annotations?.summary?.trim().slice(0, 2_000) || undefined;
    const told = {
      name: watched.name,
      resource,
      summary,
      started_at: new Date(alert.startsAt).toISOString(),
    };
    const work = handleIncident(run, told, { ...options, signal: stopping.signal })
      .catch(
        (error: unknown) => stopping.signal.aborted || console.error(`Run ${run.run_id} failed: ${error}`),
      )
      .finally(() => working.delete(run.run_id));
    working.set(run.run_id, work);
    return run.run_id;
  }

  const app = new Hono().use(bodyLimit({ maxSize: 1024 * 1024 }));
  if (options.token) app.use(bearerAuth({ token: options.token }));
  app.post('/alerts', async (c) => {
    const webhook = Webhook.safeParse(await jsonBody(c));
    if (!webhook.success) return c.json({ error: z.prettifyError(webhook.error) }, 400);
    const ours = webhook.data.alerts.filter(
      ({ status, labels }) =>
        status === 'firing' &&
        labels.alertname === watched.name &&
        labels[watched.resource_label] === resource,
    );
    const fresh = ours.filter((alert) => !working.has(runIdOf(alert)));
    // Alertmanager tries a 5xx again.
    if (working.size + fresh.length > MOST_AT_ONCE)
      return c.json({ error: 'Too many incidents are open.' }, 503);
    return c.json({ run_ids: await Promise.all(ours.map(open)) }, 202);
  });

  const server = await listen(app, options.port ?? 0);
  async function close() {
    stopping.abort();
    await Promise.all([server.close(), ...working.values()]);
  }
  return { url: server.url, close };
}
