import type { Locator, Page } from '@playwright/test';
import { type ConsoleTenant, test as base } from './browser';
import type { Http } from './http';
import type { Target } from './target';

/** A shop's tools, and a context for each way in which a call may pass. */
function shopFloor(target: Target) {
  const http = (method: string, path: string) => ({ kind: 'http', method, url: target.url + path });
  const nextWeek = new Date(Date.now() + 7 * 86_400_000).toISOString();
  const context = (name: string, more: object = {}) => ({
    name,
    allowed_tools: ['*'],
    network_egress: { allow: [target.host] },
    autonomy: { rejections: 0 },
    ...more,
  });
  const read = { action: 'read', risk_level: 'low' };
  return {
    tools: [
      { tool: 'get_stock', ...read, executor: http('GET', '/stock') },
      { tool: 'count_shelf', ...read, executor: { kind: 'agent' } },
      { tool: 'count_bin', ...read, executor: { kind: 'agent' } },
      {
        tool: 'tag_item',
        risk_level: 'low',
        reversible: 'full',
        executor: { ...http('POST', '/tags'), timeout_seconds: 20 },
      },
      {
        tool: 'move_stock',
        risk_level: 'high',
        param_constraints: { max_quantity: 5_000 },
        approval_policy: { on_reject: 'replan' },
        executor: http('POST', '/moves'),
      },
    ],
    contexts: [
      context('prod', { quotas: { calls: 40, tokens: 10_000, turns: 20, duration_seconds: 3_600 } }),
      context('bulk'),
      context('priced', {
        models: { openai: { url: target.url } },
        prices: { scripted: { input: 3, output: 15 } },
        quotas: { cost: 0.5 },
      }),
      context('tight', { quotas: { calls: 1 } }),
      context('trial', {
        allowed_tools: ['move_stock'],
        record_mode_until: nextWeek,
        exemptions: [{ tool: 'get_stock', reason: 'The stocktake needs it.', until: nextWeek }],
      }),
    ],
  };
}

/** Opens a run, and gives the ways to add to it. */
export async function openRun(agent: Http, run_id: string, more: object = {}) {
  async function post(path: string, body: object) {
    const answer = await agent.post(path, body);
    if (answer.status >= 300) throw new Error(`${path} was refused: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }
  await post('/runs', { run_id, ...more });
  return {
    link: `/runs/${run_id}`,
    post: (path: string, body: object) => post(`/runs/${run_id}/${path}`, body),
    /** Returns once a call that needs nobody has ended. */
    call: (step_id: string, tool: string, params: object, note: object = {}) =>
      post(`/runs/${run_id}/calls?wait=60`, { step_id, tool, params, ...note }),
    ask: (step_id: string, params: object, note: object = {}) =>
      post(`/runs/${run_id}/calls`, { step_id, tool: 'move_stock', params, ...note }),
    answer: async (step_id: string) => (await agent.get(`/runs/${run_id}/calls/${step_id}?wait=60`)).body,
  };
}

async function setUp(tenant: ConsoleTenant, target: Target) {
  await tenant.apply(shopFloor(target));
  const [manager, { http: agent }] = await Promise.all([
    tenant.person('manager', ['approver', 'admin', 'auditor']),
    tenant.agent('prod', 'inventory_bot'),
  ]);
  return { manager, agent };
}

/** `floor` is a tenant with the shop's tools, one agent, and one person who has every role. */
export const test = base.extend<{ floor: Awaited<ReturnType<typeof setUp>> }>({
  floor: async ({ tenant, target }, use) => use(await setUp(tenant, target)),
});

export const stepOf = (page: Page, stepId: string) => page.locator(`[data-step="${stepId}"]`);
export const rowButton = (step: Locator) => step.locator('button[data-row]');
export const linesOf = (page: Page) => page.locator('li[data-index]');
export const stateOf = (page: Page) => page.getByRole('complementary');
export const scrollerOf = (page: Page) => page.locator('[data-scroller]');
