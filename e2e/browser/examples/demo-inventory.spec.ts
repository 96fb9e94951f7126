import { writeFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { parse, stringify } from 'yaml';
import {
  expectAccessible,
  expectNoSidewaysScroll,
  hydrated,
  PHONE,
  screenshots,
  signIn,
} from '../../support/browser';
import { httpAs } from '../../support/http';
import { dialog, field, look, press, visit } from '../../support/pages';
import { button, cardOf } from '../../support/review-desk';
import { startServer } from '../../support/server';
import { startTarget } from '../../support/target';

test.describe.configure({ mode: 'serial' });

let demo, erp;
const account = async (name) => {
  const [, email, password] = await demo.printed(new RegExp(`(${name}@\\S+) +(\\w+)`));
  return { email, password };
};
const transfers = async () => (await (await fetch(erp)).json()).items;

test.beforeAll(async () => {
  demo = await startServer({ command: 'demo' });
  await demo.printed(/The demo is ready/);
  [erp] = await demo.printed(/http\S+\/transfers/);
});
test.afterAll(() => demo.stop());

test('the runaway transfer is flagged, edited down, and reaches the ERP once', async ({ page }) => {
  const [, link] = await demo.printed(/a runaway +(http\S+)/);
  await signIn(page, await account('approver'), link);
  await expect(cardOf(page)).toContainText('This does not fit');

  await expect(cardOf(page)).toContainText('The receiving warehouse has no room for this.');
  await screenshots(page, 'demo-runaway');
  await page.getByRole('button', { name: /^Approve/ }).click();
  await expect(page.getByRole('dialog')).toContainText('This empties the sending warehouse.');
  await page.keyboard.press('Escape');
  await button(page, 'Edit').click();
  await page.getByLabel('Quantity').fill('500');
  await expect(cardOf(page)).toContainText('This fits');
  await button(page, 'Save and approve').click();
  await expect(cardOf(page)).toContainText('It needs one more person.');
  expect(await transfers()).toEqual([]);

  await page.context().clearCookies();
  await signIn(page, await account('admin'), page.url());
  await page.getByRole('button', { name: /^Approve/ }).click();
  await expect.poll(transfers).toMatchObject([{ sku: 'SKU-1042', quantity: 500, to_warehouse: 'B' }]);
});

test('a visitor starts a run and answers its question, which is then on the timeline', async ({ page }) => {
  await signIn(page, await account('admin'), `${demo.url}/runs`);
  await button(page, 'Start a run').click();
  await page.getByRole('dialog').getByLabel('Goal').fill('Move the overstock from warehouse A to C');
  await button(page, 'Start').click();
  const timeline = await page.getByRole('link', { name: 'Open the run' }).getAttribute('href');
  await page.goto(`${demo.url}/questions`);
  await hydrated(page);
  await page.getByRole('radio', { name: 'SKU-3307' }).check();
  await expectAccessible(page);
  await screenshots(page, 'question');
  await button(page, 'Send the answer').click();
  await page.goto(`${demo.url}${timeline}`);
  await expect(page.getByRole('list', { name: 'Conversation' })).toContainText(
    /Move the overstock.*SKU-3307/,
  );
  await screenshots(page, 'conversation-demo');
  await page.getByRole('link', { name: /^Steps/ }).click();
  await expect(page.locator('[data-step^="question"]')).toContainText('SKU-3307');
  await page.locator('[data-step^="model"]').last().getByRole('button').first().click();
  await expect(page.locator('[data-step^="model"]').last()).toContainText('Result of');
  await expect(page.getByRole('main')).toContainText(/Record\s*Verified/);
  await expectAccessible(page);
  await screenshots(page, 'timeline-model');
});

test('with no Prometheus, the stream job falls behind, and its agent’s plan waits for approval', async ({
  page,
}) => {
  await signIn(page, await account('approver'), `${demo.url}/incidents`);
  await page.getByRole('link', { name: 'ConsumerLagGrowing' }).click({ timeout: 90_000 });
  await page.getByRole('link', { name: 'Decide it' }).click();
  await expect(cardOf(page)).toContainText('Takes the sink concurrency of orders-etl from 16 to 8');
  await screenshots(page, 'plan-card');
});

test('the sample history fills the dashboard, in both languages, and a figure opens its calls', async ({
  browser,
}) => {
  for (const [locale, timezoneId] of [
    ['zh-CN', 'Asia/Shanghai'],
    ['en-US', 'UTC'],
  ]) {
    const context = await browser.newContext({ locale, timezoneId, baseURL: demo.url });
    const page = await context.newPage();
    await signIn(page, await account('admin'), '/dashboard');
    await expect(page.getByText(new RegExp(`[ ：]${timezoneId}$`))).toBeVisible();
    await expect(page.locator('.recharts-surface')).toHaveCount(7);
    await screenshots(page, `dashboard-${locale}`, [{ width: 1440, height: 1700 }, PHONE]);
    if (locale === 'zh-CN') {
      await context.close();
      continue;
    }

    await expectAccessible(page);
    await expect(page.getByText('Includes sample data')).toBeVisible();
    await page.getByLabel('Agent').selectOption('sample-support');
    await expect(page.getByText('0%', { exact: true })).toHaveCount(2);
    await page.getByRole('link', { name: 'Review quality' }).click();
    await expect(page.getByText('Looks like rubber-stamping', { exact: true })).toBeVisible();
    await expect(page.getByRole('region', { name: 'Candidates for a rule' })).toContainText(
      'params.amount <= 30',
    );
    await look(page, 'review-quality');
    await visit(page, '/dashboard');
    await page.getByRole('link', { name: 'Block rate' }).click();
    await expect(page).toHaveURL(/verdict=blocked/);
    await expect(page.getByRole('main').getByRole('listitem').first()).toContainText('Blocked');
    await context.close();
  }
});

test('an admin adds a channel and tests it, sets a threshold, and follows the checklist to what fails', async ({
  page,
}) => {
  const target = await startTarget();
  target.on('/hook', () => ({ errcode: 310000, errmsg: 'sign not match' }));
  await signIn(page, await account('admin'), `${demo.url}/readiness`);
  await look(page, 'readiness');
  const doctor = await demo.cli(['doctor']);
  expect([doctor.code, doctor.stdout]).toEqual([
    1,
    expect.stringContaining('no working channel takes alerts'),
  ]);

  await page.getByRole('link', { name: 'No working channel takes alerts' }).click();
  await press(page, 'Add a channel');
  await field(page, 'Name').fill('on-call');
  await field(page, 'Service').selectOption('DingTalk');
  await field(page, 'Webhook URL').fill(`${target.url}/hook`);
  await look(page, 'channel-form');
  await press(dialog(page), 'Save');
  await press(page, 'Send a test');
  await expect(page.getByText('Error 310000: sign not match')).toBeVisible();
  await look(page, 'channels');
  target.on('/hook', () => ({ errcode: 0 }));
  // Within half a second of the first, a press is taken for a double one.
  await expect(async () => {
    await press(page, 'Send a test');
    await expect(page.getByText('The test was delivered.')).toBeVisible({ timeout: 2_000 });
  }).toPass();

  await visit(page, `${demo.url}/alerts?tab=rules`);
  await press(page.getByRole('listitem').filter({ hasText: 'near its SLA' }), 'Edit');
  await field(page, 'Threshold, in %').fill('0');
  await press(dialog(page), 'Save');
  await expect(page.getByText('waited for 0% of its time')).toBeVisible();
  await look(page, 'alert-rules');
  await expect.poll(() => target.effects.at(-1).text, { timeout: 60_000 }).toContain('close to its deadline');
  await visit(page, `${demo.url}/alerts`);
  await page.getByRole('button', { name: 'Acknowledge' }).first().click();
  await press(dialog(page), 'Acknowledge');
  await expect(page.getByText('acknowledged by admin@demo.example')).toBeVisible();
  await look(page, 'alerts');
  await target.close();
});

test('from a transfer’s number alone, an auditor gets its page after the tool, approver and keys have gone', async ({
  page,
}, info) => {
  const cli = async (...args) => {
    const ended = await demo.cli(args);
    expect(ended).toMatchObject({ code: 0 });
    return ended.stdout;
  };
  const [keyFile, proofFile, configFile] = ['key.pem', 'proof.json', 'config.yaml'].map((name) =>
    info.outputPath(name),
  );
  await writeFile(keyFile, await cli('seal', 'public-key'));
  const config = parse(await cli('export'));
  const kept = (name) => name !== 'create_stock_transfer';
  config.tools = config.tools.filter(({ tool }) => kept(tool));
  for (const context of config.contexts) context.allowed_tools = context.allowed_tools.filter(kept);
  await writeFile(configFile, stringify(config));
  await cli('apply', configFile);
  const approver = await account('approver');
  await cli('user', 'remove', approver.email);
  const operator = httpAs(demo.url, demo.operatorToken);
  await cli(
    'key',
    'revoke',
    (await operator.get('/keys')).body.items.find(({ agent }) => agent === 'inventory_bot').id,
  );
  await cli('seal', 'rotate');

  const [{ transfer_id }] = await transfers();
  await signIn(page, await account('auditor'), `${demo.url}/audit`);
  await page.getByLabel('Value or reference').fill(transfer_id);
  await button(page, 'Search').click();
  const found = page.getByRole('main').getByRole('listitem');
  await expect(found).toHaveCount(1);
  await screenshots(page, 'audit');
  await found.getByRole('link').click();

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Why was this allowed?');
  const part = (name) => page.getByRole('region', { name });
  await expect(part('The request')).toContainText('"quantity": 500');
  await expect(part('The policy')).toContainText('when: params.quantity > 2000, then: require_approval');
  await expect(part('The card, as it was shown')).toContainText('This fits');
  await expect(part('The people')).toContainText(new RegExp(`${approver.email}.*Roles then: Approver`));
  await expect(part('What followed')).toContainText(transfer_id);
  await expect(cardOf(page)).toContainText(
    `The tool has since been retired. The agent’s key has since been revoked. ${approver.email} has since been removed.`,
  );
  await expect(cardOf(page)).not.toContainText('SKU-2210 from');
  await expectAccessible(page);
  await screenshots(page, 'why', [
    { width: 1440, height: 2000 },
    { width: 390, height: 844 },
  ]);
  await expectNoSidewaysScroll(page);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download the proof' }).click();
  await (await download).saveAs(proofFile);
  expect(await cli('verify', proofFile, '--public-key', keyFile)).toContain('a key that you trust');
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('banner')).toBeHidden();
  if (process.env.TEST_SCREENSHOTS)
    await page.pdf({ path: `${process.env.TEST_SCREENSHOTS}/why.pdf`, format: 'A4' });
});
