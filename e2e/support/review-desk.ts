import type { Locator, Page } from '@playwright/test';
import { type ConsoleTenant, test as base } from './browser';
import { ask, TRANSFER, warehouse } from './review';
import type { Target } from './target';

async function setUp(tenant: ConsoleTenant, target: Target) {
  const { room, config } = warehouse(target);
  await tenant.apply(config);
  const [approver, { http: agent }] = await Promise.all([
    tenant.person('approver', ['approver']),
    tenant.agent('prod', 'inventory_bot'),
  ]);
  return {
    room,
    approver,
    agent,
    transfer: (change: object = {}, more = {}) =>
      ask(agent, 'create_stock_transfer', { ...TRANSFER, ...change }, more),
    /** Another approver, who works over HTTP. */
    colleague: async () => tenant.api(await tenant.person('colleague', ['approver'])),
    /** The bodies that have reached the target. */
    sent: () => target.effects.map(({ body }) => body as Record<string, unknown>),
  };
}

/** `desk` is a tenant with the warehouse's tools, one agent and one approver. */
export const test = base.extend<{ desk: Awaited<ReturnType<typeof setUp>> }>({
  desk: async ({ tenant, target }, use) => use(await setUp(tenant, target)),
});

export const cardOf = (page: Page) => page.getByRole('article');
export const rowsOf = (page: Page) => page.getByRole('list', { name: 'Requests' }).getByRole('link');
export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
