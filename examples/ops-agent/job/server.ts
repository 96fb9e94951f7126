import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { listen } from '../../shared/listen';
import { exposition, ownHistory } from './metrics';
import { Stream } from './stream';

export interface JobOptions {
  resource: string;
  rate: number;
  concurrency: number;
  /** Whether the control API honours `Idempotency-Key`, and can be asked about one. */
  idempotent?: boolean;
  port?: number;
}

/** One change that took effect. `operation_id` is absent from one that was made by hand. */
export interface Change {
  at: string;
  version: number;
  from: number;
  to: number;
  operation_id?: string;
}

const Setting = z.strictObject({ sink_concurrency: z.int().min(1).max(256) });

export type Job = Awaited<ReturnType<typeof startJob>>;

/** The stream, with its metrics and its versioned control API. */
export async function startJob({ resource, rate, concurrency, idempotent = true, port = 0 }: JobOptions) {
  const stream = new Stream(rate, concurrency);
  const history = ownHistory(resource, stream);
  const config = { resource, state: 'running', version: 1, sink_concurrency: concurrency };
  const changes: Change[] = [];
  /** Every request that would change something, whatever came of it. */
  const writes: { path: string; operation_id?: string }[] = [];
  const faults: { losesNextAnswer?: boolean; hiddenMetrics?: RegExp } = {};

  function change(to: number, operation_id?: string): Change {
    const made = {
      at: new Date().toISOString(),
      version: ++config.version,
      from: config.sink_concurrency,
      to,
      operation_id,
    };
    config.sink_concurrency = to;
    stream.setConcurrency(to);
    stream.say(`INFO sink concurrency set to ${to}`);
    changes.push(made);
    return made;
  }
  const madeBy = (key?: string) =>
    idempotent && key ? changes.find(({ operation_id }) => operation_id === key) : undefined;
  const latest = <Item>(items: Item[], limit?: string) => ({
    items: items.slice(-Math.min(Number(limit) || 20, 200)),
  });

  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(bodyLimit({ maxSize: 4_096 }), async (c, next) => {
      if (c.req.method !== 'GET')
        writes.push({ path: c.req.path, operation_id: c.req.header('idempotency-key') });
      await next();
    })
    .route('/', history.app)
    .get('/metrics', (c) => c.text(exposition(resource, stream, faults.hiddenMetrics)))
    .get('/config', (c) => c.json(config))
    .get('/changes', (c) => c.json(latest(changes, c.req.query('limit'))))
    .get('/logs', (c) => c.json(latest(stream.log, c.req.query('limit'))))
    .get('/checkpoints', (c) =>
      c.json({ stored_records: stream.counters.records_out, timeouts: stream.counters.sink_timeouts }),
    )
    .get('/operations/:id', (c) => {
      const made = madeBy(c.req.param('id'));
      return made ? c.json(made) : c.notFound();
    })
    .put('/config/sink-concurrency', async (c) => {
      const setting = Setting.safeParse(await c.req.json().catch(() => undefined));
      if (!setting.success) return c.json({ error: z.prettifyError(setting.error) }, 422);
      const [key, expected] = [c.req.header('idempotency-key'), c.req.header('if-match')];
      const earlier = madeBy(key);
      if (earlier) return c.json(earlier);
      if (expected !== undefined && expected !== String(config.version))
        return c.json({ error: 'version_moved', ...config }, 412);

      const made = change(setting.data.sink_concurrency, key);
      if (faults.losesNextAnswer) c.env.incoming.socket.destroy();
      faults.losesNextAnswer = false;
      return c.json(made);
    });

  const server = await listen(app, port);
  async function close() {
    stream.stop();
    history.stop();
    await server.close();
  }
  return {
    ...server,
    resource,
    idempotent,
    stream,
    config,
    changes,
    writes,
    faults,
    changeByHand: (to: number) => change(to),
    close,
  };
}
