import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import { authenticateAgent, authenticateStaff } from '@/lib/auth/authenticate';
import { looksLike } from '@/lib/auth/secrets';
import { GateError } from '@/lib/core/errors';
import { apiSecretOf, bearerOf, readJson } from '@/lib/core/http';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { parseJson, parseJsonLeniently } from '@/lib/core/parse-json';
import { Wait } from '@/lib/core/wire';
import { healthCheck } from '@/lib/db/health';
import { asProviderError } from '@/lib/domain/models/answer';
import { answerFailure } from '@/lib/runtime/failure';
import type { Gate } from '@/lib/runtime/gate';
import { readMetrics } from '@/lib/services/watch/metrics';
import { createOAuthApi } from './oauth';
import { openApiDocument } from './openapi';
import { referencePage } from './reference-page';
import type { Route } from './route';
import { routes } from './routes/all';

/** `/api/v1`, `/api/health`, `/api/metrics`, and OAuth's endpoints. */
export function createApi(gate: Gate, { operatorToken }: { operatorToken: string }): Hono {
  const app = new Hono();
  const checkHealth = healthCheck(gate.db.pool);
  app.get('/api/health', async (context) => {
    await checkHealth();
    return context.json({ status: 'ready' });
  });
  app.get('/api/metrics', async ({ req }) => {
    const who = await authenticateStaff(gate, bearerOf(req.raw), {
      operatorToken,
      tenant: req.header('trisluice-tenant'),
    });
    const { text, type } = await readMetrics(gate, who);
    return new Response(text, { headers: { 'content-type': type } });
  });
  app.route('/', createOAuthApi(gate));
  app.get('/api/v1/openapi.json', (context) => context.json(openApiDocument(gate.publicUrl)));
  app.get('/api/v1/docs', (context) => context.html(referencePage(openApiDocument(gate.publicUrl))));
  for (const route of routes) {
    app.on(route.method, `/api/v1${route.path}`, async (context) => {
      const answer = await serve(gate, operatorToken, route, context).catch((error: unknown) => {
        if ('relays' in route) return asProviderError(answerFailure(gate, error));
        throw error;
      });
      return answer instanceof Response ? answer : answerJson(context, answer ?? {});
    });
  }
  for (const { path } of routes) {
    app.all(`/api/v1${path}`, ({ req }) => {
      throw new GateError('method_not_allowed', `This route does not take ${req.method}.`);
    });
  }
  app.notFound(() => answerFailure(gate, new GateError('not_found', 'There is no such route.')));
  app.onError((error, { req }) => answerFailure(gate, error, req.param('run')?.slice(0, 128)));
  return app;
}

/** Straight onto the socket where there is one: making a `Response` costs more than deciding a call. */
function answerJson(context: Context, answer: unknown): Response {
  const { outgoing } = (context.env ?? {}) as Partial<HttpBindings>;
  if (!outgoing || context.req.method === 'HEAD') return context.json(answer);
  const text = JSON.stringify(answer);
  outgoing
    .writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) })
    .end(text);
  return RESPONSE_ALREADY_SENT;
}

/** The caller is known before the body is read. */
async function serve(gate: Gate, operatorToken: string, route: Route, { req }: Context): Promise<unknown> {
  const bearer = apiSecretOf(req.raw);
  const read = async (parse = parseJson, limit?: number) => {
    const query = req.query();
    const { wait: seconds, questions } = parseInput(Wait, query);
    const body = req.method === 'POST' ? await readJson(req.raw, parse, limit) : {};
    return {
      gate,
      path: req.param(),
      query,
      body,
      headers: req.raw.headers,
      wait: { seconds, questions, signal: seconds > 0 ? req.raw.signal : undefined },
    };
  };
  const tenant = req.header('trisluice-tenant');
  if (route.caller === 'agent') {
    if (route.forStaff && bearer && !looksLike('agent_key', bearer)) {
      const who = await authenticateStaff(gate, bearer, { operatorToken, tenant });
      return route.forStaff({ who, ...(await read()) });
    }
    const who = await authenticateAgent(gate, bearer, { cached: route.checksKey, operatorToken });
    const handle = async () => {
      if (route.relays) return route.handle({ who, ...(await read(String, LIMITS.modelRequestBytes)) });
      return route.handle({ who, ...(await read(route.carriesResult ? parseJsonLeniently : parseJson)) });
    };
    return gate.traces?.httpRequest(who, req.raw, `/api/v1${route.path}`, handle) ?? handle();
  }
  const who = await authenticateStaff(gate, bearer, { operatorToken, tenant, anyTenant: route.anyTenant });
  return route.handle({ who, ...(await read()) });
}
