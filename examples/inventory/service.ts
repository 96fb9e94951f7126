import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { RunOptions, Trisluice } from 'trisluice/sdk';
import { z } from 'zod';
import { runAgent } from './agent';
import { jsonBody, listen } from '../shared/listen';
import type { Model } from './model';

const MOST_RUNS_AT_ONCE = 50;
const Start = z.object({ run_id: z.string(), goal: z.string().min(1), on_behalf_of: z.string().optional() });

/** The agent as a service. The console's "Start a run" posts a goal to `/runs`. */
export async function startAgentService(connect: () => Promise<Trisluice>, model: Model, port = 0) {
  const stopping = new AbortController();
  const working = new Map<string, Promise<unknown>>();

  /** Resolves once the run is open, while the work goes on. An id that was used before resumes that run. */
  async function start(brief: RunOptions & { goal: string }): Promise<string> {
    const run = await (await connect()).openRun({ ...brief, env: { model: model.modelId } });
    if (working.has(run.run_id)) return run.run_id;
    const work = runAgent(run, model, brief.goal, stopping.signal)
      .catch((error) => stopping.signal.aborted || console.error(`Run ${run.run_id} failed: ${error}`))
      .finally(() => working.delete(run.run_id));
    working.set(run.run_id, work);
    return run.run_id;
  }

  const app = new Hono().use(bodyLimit({ maxSize: 64 * 1024 })).post('/runs', async (c) => {
    const brief = Start.safeParse(await jsonBody(c));
    if (!brief.success) return c.json({ error: z.prettifyError(brief.error) }, 400);
    if (working.size >= MOST_RUNS_AT_ONCE) return c.json({ error: 'Too many runs are open.' }, 429);
    return c.json({ run_id: await start(brief.data) }, 202);
  });
  const server = await listen(app, port);

  async function close() {
    stopping.abort();
    await Promise.all([server.close(), ...working.values()]);
  }
  return { url: server.url, start, close };
}
