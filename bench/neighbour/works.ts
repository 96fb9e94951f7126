import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { newId } from '@/lib/core/ids';
import { TENANT } from '../tenant';
import { HISTORY_EVENTS, LONG_RUN, type Site } from './site';

const TOOLS = 1_000;
const VERIFIERS = 4;
const LARGE_BYTES = 15_000_000;

/** It prepares, and gives the work that is timed. */
type Work = (site: Site) => Promise<() => Promise<unknown>>;

/** Counts an answer's bytes and keeps none, since this thread also times the neighbour. */
async function bytesOf(response: Response): Promise<number> {
  assert(response.ok && response.body, `${response.url} gave ${response.status}.`);
  let bytes = 0;
  for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) bytes += chunk.length;
  return bytes;
}

/** No two have the same schema or rule, so nothing that is compiled is used twice. */
function largeConfig(): string {
  const tools = Array.from({ length: TOOLS }, (_, n) => ({
    tool: `tool_${n}`,
    description: `Changes record number ${n}.`,
    risk_level: 'low',
    reversible: 'full',
    input_schema: {
      type: 'object',
      required: ['id'],
      properties: {
        id: { type: 'string', maxLength: 100 + n },
        amount: { type: 'integer', minimum: 0 },
        [`note_${n}`]: { type: 'string' },
        tags: { type: 'array', items: { type: 'string' } },
      },
    },
    rules: [{ when: `params.amount > ${1_000 + n}`, then: 'require_approval' }],
    side_effects: [`Changes {{params.id}} in table ${n}`],
    executor: { kind: 'agent' },
  }));
  return stringify({
    tenant: 'large',
    tools,
    contexts: [{ name: 'main', allowed_tools: tools.map(({ tool }) => tool) }],
  });
}

async function callLoud({ url, agents }: Site, tool: string): Promise<{ run_id: string }> {
  const run_id = newId('run');
  await agents.loud.client.openRun({ run_id });
  const response = await fetch(`${url}/api/v1/runs/${run_id}/calls?wait=120`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agents.loud.key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ step_id: 'call', tool, params: {} }),
  });
  const start = Buffer.from(await response.arrayBuffer()).toString('utf8', 0, 1_000);
  assert.match(start, /"status":"succeeded"/);
  return { run_id };
}

const flood =
  (...tools: string[]): Work =>
  async (site) =>
  async () => {
    for (const tool of tools) await callLoud(site, tool);
  };

export const AT_REST: Work = async () => () => sleep(2_000);

export const WORKS: Record<string, Work> = {
  [`\`apply\` of ${TOOLS.toLocaleString('en-US')} tools, and the first call after it`]: async (site) => {
    const text = largeConfig();
    return async () => {
      const run = await (await site.addTenant('large', text)).client.openRun();
      assert.equal((await run.wrap('tool_7', () => 'changed')({ id: 'a', amount: 1 })).status, 'succeeded');
    };
  },

  'A 15 MB result on the pages that show it': async (site) => {
    const { run_id } = await callLoud(site, 'piped_large');
    const load = (path: string) =>
      fetch(site.url + path, { headers: { cookie: site.loudCookie }, redirect: 'manual' });
    const api = `/api/console/runs/${run_id}`;
    type Detail = { step: { result_digest: string; dispatch: { operation_id: string } } };
    const { step } = ((await (await load(`${api}/steps/call`)).json()) as { value: Detail }).value;
    const pages = [
      `/operations/${step.dispatch.operation_id}`,
      `/runs/${run_id}`,
      `${api}/conversation`,
      `${api}/integrity`,
    ];
    return async () => {
      for (const path of pages) await bytesOf(await load(path));
      assert((await bytesOf(await load(`${api}/originals/${step.result_digest}`))) > LARGE_BYTES);
    };
  },

  'An MCP server floods its pipes': flood('piped_flood_errors', 'piped_flood_text', 'piped_flood_notices'),
  'An MCP server floods its HTTP stream': flood('remote_flood_text', 'remote_flood_notices'),

  [`The bundle of a run of ${LONG_RUN.calls.toLocaleString('en-US')} calls`]: async (site) => async () =>
    assert(
      (await bytesOf(await site.send(TENANT, 'GET', `/runs/${LONG_RUN.id}/bundle`))) > LONG_RUN.calls * 1_000,
    ),

  'A replay of that run': async (site) => async () =>
    assert((await site.post<{ identical: boolean }>(TENANT, `/runs/${LONG_RUN.id}/replay`, {})).identical),

  [`${VERIFIERS} of \`verify\` at once`]: async (site) => async () => {
    const verify = () => site.post<{ ok: boolean; checked: { events: number } }>(TENANT, '/verify', {});
    for (const { ok, checked } of await Promise.all(Array.from({ length: VERIFIERS }, verify)))
      assert(ok && checked.events > HISTORY_EVENTS + 2 * LONG_RUN.calls);
  },

  'A 15 MB result comes in, and is stored': async (site) => () => callLoud(site, 'piped_large'),
};
