import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  DESKTOP,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  hydrated,
  PHONE,
  screenshots,
  signIn,
  submitSignIn,
  test,
} from '@/e2e/support/browser';
import { spawnCli, startServer } from '@/e2e/support/server';

test('the link that a new server prints makes the first admin, once, and the console leads them to a first approval', async ({
  page,
  openBrowser,
}) => {
  const server = await startServer();
  try {
    const [link = ''] = await server.printed(/http\S+\/setup\?token=\S+(?=\n)/);
    await page.goto(link);
    await hydrated(page);
    await expectAccessible(page);
    await screenshots(page, 'first-0-setup');
    await page.getByLabel('Tenant').fill('acme');
    await submitSignIn(page, { email: 'first@acme.example', password: 'short' });
    await expect(page.getByText('Use 10 to 1,024 characters.')).toBeVisible();
    await submitSignIn(page, { email: 'first@acme.example', password: 'a long enough password' });
    await expect(page).toHaveURL(`${server.url}/inbox`);
    await expect(page.getByRole('button', { name: 'Account: first@acme.example' })).toContainText(
      'Approver · Auditor · Admin',
    );

    const next = page.getByRole('complementary', { name: 'Next step' });
    const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
    const dialog = page.getByRole('dialog');
    for (const path of ['/tools', '/runs', '/inbox']) {
      await page.goto(server.url + path);
      await expect(next).toContainText('Try an approval first.');
    }
    await hydrated(page);
    await expectAccessible(page);
    await screenshots(page, 'first-1-inbox');
    await press('Add the practice tool');
    await expect(dialog).toContainText('You are the only admin');
    await expect(dialog.getByRole('button', { name: 'Send for confirmation' })).toBeInViewport();
    await screenshots(page, 'first-2-review');
    await press('Send for confirmation');
    await expect(next).toContainText('Next, confirm the change.');
    await page.waitForURL(/\/changes\//);
    await screenshots(page, 'first-3-change');
    await press('Confirm alone');
    await press('Put in force');
    await expect(next).toContainText('Next, let an agent ask.');
    await screenshots(page, 'first-4-in-force');
    await press('Send a practice request');
    const card = page.getByRole('article');
    await expect(card).toContainText('Pretends to refund order A-1001.');
    await expect(next).toContainText('Next, decide the request.');
    await screenshots(page, 'first-5-card');
    await page.getByRole('button', { name: /^Approve/ }).click();
    await expect(page.getByRole('main')).toContainText('Succeeded');
    await expect(next).toContainText('You have had your first approval.');
    await screenshots(page, 'first-6-approved');

    await press('Remove the practice tool');
    await press('Save', dialog);
    await expect(page).toHaveURL(`${server.url}/servers`);
    await expect(next).toBeHidden();
    await screenshots(page, 'first-7-onward');
    const file = join(server.dataDir, 'own.yaml');
    writeFileSync(file, 'tenant: acme\ncontexts: [{ name: desk }]');
    const applied = await spawnCli(['apply', file, '--data', server.dataDir]).ended;
    expect(applied, 'the practice leaves nothing that a file would overwrite').toMatchObject({ code: 0 });

    const latecomer = await openBrowser();
    await latecomer.goto(link);
    await expect(latecomer.getByRole('heading', { name: 'This setup link does not work' })).toBeVisible();
  } finally {
    await server.stop();
  }
});

test('a link survives a wrong password and the sign-in, and never leads off the site', async ({
  page,
  tenant,
  server,
}) => {
  await tenant.apply();
  const ann = await tenant.person('ann', ['auditor']);
  await page.goto('/runs?status=failed');
  await hydrated(page);
  await submitSignIn(page, { ...ann, password: 'not her password' });
  await expect(page.getByText('That email and password do not match.')).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'sign-in');
  await submitSignIn(page, ann);
  await expect(page).toHaveURL('/runs?status=failed');

  const away = await page.request.get('/sign-in?next=//elsewhere.invalid/', { maxRedirects: 0 });
  expect(new URL(away.headers().location ?? '', server.url).href).toBe(`${server.url}/`);
});

test('sign-out and revocation hold from the next request, for a copied cookie too', async ({
  page,
  tenant,
  openBrowser,
}) => {
  await tenant.apply();
  const ann = await tenant.person('ann', ['approver']);
  await signIn(page, ann);
  const copy = await openBrowser({ storageState: await page.context().storageState() });
  expect((await copy.request.get('/api/console/pending-count')).status()).toBe(200);
  await page.getByRole('button', { name: `Account: ${ann.email}` }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page).toHaveURL(/\/sign-in/);
  expect((await copy.request.get('/api/console/pending-count')).status()).toBe(401);

  await signIn(page, ann, '/runs');
  await tenant.cli(['user', 'sign-out', ann.email]);
  expect((await page.request.get('/api/console/pending-count')).status()).toBe(401);
  await expect(page).toHaveURL('/sign-in?next=%2Fruns');
});

test('the navigation shows what a role can use, under seven entries, and as a menu on a phone', async ({
  page,
  tenant,
}) => {
  await tenant.apply();
  const ann = await tenant.person('ann', ['approver']);
  await page.setViewportSize(DESKTOP);
  await signIn(page, ann);
  const navigation = page.getByRole('navigation', { name: 'Sections' });
  await expect(page).toHaveURL('/inbox');
  const within = (entry) => page.getByRole('navigation', { name: `In ${entry}` }).getByRole('link');
  await expect(navigation.getByRole('link')).toHaveText([
    'Inbox',
    'Runs',
    'Operations',
    'Dashboard',
    'Tools',
    'Settings',
  ]);
  await expect(within('Inbox')).toHaveText(['Requests', 'Questions', 'Spot checks']);
  await expect(navigation.getByRole('link', { name: 'Dashboard' })).toHaveAttribute('href', '/alerts');

  await tenant.cli(['user', 'add', ann.email, '--role', 'admin']);
  await page.goto('/');
  await hydrated(page);
  await expect(page).toHaveURL('/runs');
  await expect(navigation.getByRole('link')).toHaveCount(7);
  await navigation.getByRole('link', { name: 'Tools' }).click();
  await expect(within('Tools')).toHaveText([
    'Tools',
    'Contexts',
    'Servers',
    'Credentials',
    'Grants and autonomy',
    'Changes',
    'Connect an agent',
  ]);
  await screenshots(page, 'navigation');

  await page.setViewportSize(PHONE);
  await expect(navigation.getByRole('link')).toHaveText(['Inbox']);
  await expectNoSidewaysScroll(page);
  await page.getByRole('button', { name: 'Menu' }).click();
  await expectAccessible(page);
  await screenshots(page, 'menu', [PHONE]);
  await page.getByRole('dialog').getByRole('link', { name: 'Inbox' }).click();
  await expect(page).toHaveURL('/inbox');
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('a Chinese browser signs in in Chinese, and the choice of English is kept', async ({
  tenant,
  openBrowser,
}) => {
  await tenant.apply();
  const li = await tenant.person('li', ['approver']);
  const page = await openBrowser({ locale: 'zh-CN' });
  await page.goto('/');
  await hydrated(page);
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await submitSignIn(page, { ...li, password: 'not the password' });
  await expect(page.getByText('邮箱或密码不正确')).toBeVisible();
  await signIn(page, li);
  await expect(page.getByRole('link', { name: '收件箱' })).toBeVisible();

  await page.getByRole('button', { name: `账户：${li.email}` }).click();
  await page.getByRole('menuitemradio', { name: 'English' }).click();
  await page.reload();
  await expect(page.getByRole('link', { name: 'Inbox' })).toBeVisible();
});
