import AxeBuilder from '@axe-core/playwright';
import { test as base, type BrowserContextOptions, expect, type Page } from '@playwright/test';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { randomHex } from '@/lib/core/ids';
import type { Role } from '@/lib/core/vocabulary';
import { httpAs } from './http';
import { startServer, type TestServer } from './server';
import { startTarget, type Target } from './target';

export { expect };

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

export interface Account {
  email: string;
  password: string;
}

export type ConsoleTenant = ReturnType<typeof tenantOn>;

/** A tenant of one test's own, made with the operator's token. `apply` comes first. */
export function tenantOn(server: TestServer) {
  const id = `t-${randomHex(3)}`;

  async function post(path: string, sent: object) {
    const { status, body } = await httpAs(server.url, server.operatorToken, { 'trisluice-tenant': id }).post(
      path,
      sent,
    );
    if (status !== 200) throw new Error(`POST ${path}: ${JSON.stringify(body)}`);
    return body;
  }
  const token = async ({ email }: Account): Promise<string> => (await post('/tokens', { email })).token;

  return {
    id,
    token,
    async cli(args: string[], stdin?: string): Promise<string> {
      const { code, stdout, stderr } = await server.cli([...args, '--tenant', id], { stdin });
      if (code !== 0) throw new Error(`trisluice ${args.join(' ')} ended with ${code}:\n${stderr}`);
      return stdout.trim();
    },
    /** Takes YAML text, or the object that it would parse to. */
    async apply(config: string | object = {}) {
      const document = parseDocument(typeof config === 'string' ? config : JSON.stringify(config));
      document.set('tenant', id);
      await post('/config', { text: document.toString({ lineWidth: 0 }) });
    },
    /** Accounts span tenants, so the address holds the tenant's name. */
    async person(name: string, roles: Role[], groups: string[] = []): Promise<Account> {
      const account = { email: `${name}@${id}.example`, password: randomHex(12) };
      await post('/users', { ...account, roles, groups });
      return account;
    },
    /** The HTTP interface as that person. */
    api: async (account: Account) => httpAs(server.url, await token(account)),
    async agent(context: string, name = 'test-agent', owner?: Account) {
      const { key } = await post('/keys', { context, agent: name, owner: owner?.email });
      return { key, http: httpAs(server.url, key) };
    },
  };
}

interface Fixtures {
  tenant: ConsoleTenant;
  target: Target;
  /** A page in another browser, with cookies of its own. */
  openBrowser(options?: BrowserContextOptions): Promise<Page>;
}

/** A script error or a failed hydration fails the test, even if the page went on to look right. */
function watchErrors(page: Page, errors: string[]): Page {
  return page.on('pageerror', (error) => errors.push(`${page.url()}: ${error.message}`));
}

export const test = base.extend<Fixtures, { server: TestServer }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await startServer({ env: { TRISLUICE_PUSH_HOSTS: '127.0.0.1' } });
      await use(server);
      await server.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  baseURL: ({ server }, use) => use(server.url),
  tenant: ({ server }, use) => use(tenantOn(server)),
  // eslint-disable-next-line no-empty-pattern -- As above.
  async target({}, use) {
    const target = await startTarget();
    await use(target);
    await target.close();
  },
  async page({ page }, use) {
    const errors: string[] = [];
    await use(watchErrors(page, errors));
    expect(errors).toEqual([]);
  },
  async openBrowser({ browser, baseURL }, use) {
    const pages: Page[] = [];
    const errors: string[] = [];
    await use(async (options) => {
      const page = await (await browser.newContext({ baseURL, ...options })).newPage();
      pages.push(page);
      return watchErrors(page, errors);
    });
    await Promise.all(pages.map((page) => page.context().close()));
    expect(errors).toEqual([]);
  },
});

/** Fills in the sign-in form that the page shows, in either language. */
export async function submitSignIn(page: Page, { email, password }: Account): Promise<void> {
  await page.locator('input[name=email]').fill(email);
  await page.locator('input[name=password]').fill(password);
  await page.locator('button[type=submit]').click();
}

/** Follows `link` as someone who is signed out would, and ends on its page. */
export async function signIn(page: Page, account: Account, link = '/'): Promise<void> {
  await page.goto(link);
  await submitSignIn(page, account);
  await page.waitForURL((url) => url.pathname !== '/sign-in');
  await hydrated(page);
}

/** A click or a key that comes before this is lost. */
export async function hydrated(page: Page): Promise<void> {
  await page.locator('html[data-hydrated]').waitFor({ state: 'attached' });
}

export async function expectAccessible(page: Page): Promise<void> {
  await expect(page).toHaveTitle(/./);
  // No page has a frame, so axe needs no second page to join its results in.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  const overflow = await page
    .locator('html, main')
    .evaluateAll((all) => Math.max(...all.map((element) => element.scrollWidth - element.clientWidth)));
  expect(overflow).toBe(0);
}

/** With `TEST_SCREENSHOTS` naming a folder, saves the page there at both widths and in both themes. */
export async function screenshots(page: Page, name: string, sizes = [DESKTOP, PHONE]): Promise<void> {
  const folder = process.env.TEST_SCREENSHOTS;
  if (!folder) return;
  const before = page.viewportSize() ?? DESKTOP;
  for (const size of sizes) {
    await page.setViewportSize(size);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder, `${name}-${size.width}-${colorScheme}.png`) });
    }
  }
  await page.setViewportSize(before);
  await page.emulateMedia({ colorScheme: 'light' });
}
