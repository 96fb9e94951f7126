import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, hydrated, signIn, tenantOn, test } from '../support/browser';
import { httpAs } from '../support/http';
import { startProvider } from '../support/identity-provider';
import { dialog, field, look, press, visit } from '../support/pages';
import { startServer } from '../support/server';

async function secretShown(page) {
  const secret = await dialog(page).locator('code').innerText();
  await press(dialog(page), 'Done');
  return secret;
}

test('someone is invited, joins, changes their password, and switches between two tenants', async ({
  page,
  tenant,
  server,
  openBrowser,
}) => {
  await tenant.apply();
  await signIn(page, await tenant.person('ann', ['admin']), '/people');
  const email = `bob@${tenant.id}.example`;
  await press(page, 'Invite');
  await field(page, 'Email').fill(email);
  await field(page, 'Approver').check();
  await field(page, 'Approver groups').fill('finance, night');
  await look(page, 'people-invite');
  await press(page, 'Make the link');
  const link = await secretShown(page);

  const bob = await openBrowser();
  await visit(bob, link);
  await field(bob, 'Password').fill('first-password');
  await look(bob, 'invitation');
  await press(bob, 'Accept and sign in');
  await bob.waitForURL('/inbox');
  await visit(page, '/people');
  await expect(page.getByRole('listitem').filter({ hasText: email })).toContainText(
    'Approver · in finance, night',
  );
  await look(page, 'people');
  await visit(page, link);
  await expect(page.getByRole('heading')).toHaveText('This invitation does not work');

  await visit(bob, '/account');
  await field(bob, 'Present password').fill('first-password');
  await field(bob, 'New password').fill('second-password');
  await press(bob, 'Change password');
  await expect(bob.getByText('Your password is changed')).toBeVisible();

  const other = tenantOn(server);
  await other.apply();
  await visit(bob, await other.cli(['user', 'invite', email, '--role', 'auditor']));
  await field(bob, 'Password').fill('first-password');
  await press(bob, 'Accept and sign in');
  await expect(bob.getByText(`That is not the password of ${email}`)).toBeVisible();
  await field(bob, 'Password').fill('second-password');
  await press(bob, 'Accept and sign in');
  await bob.waitForURL('/runs');
  await hydrated(bob);
  await press(bob, `Account: ${email}`);
  await bob.getByRole('menuitemradio', { name: tenant.id }).click();
  await bob.waitForURL('/inbox');
});

test('a key is made, shows its last use, and is revoked, and the last admin cannot leave', async ({
  page,
  tenant,
  server,
}) => {
  await tenant.apply({ contexts: [{ name: 'lab' }] });
  await signIn(page, await tenant.person('ann', ['admin']), '/people?tab=keys');
  await press(page, 'New key');
  await field(page, 'Agent’s name').fill('bot');
  await press(page, 'Create');
  const agent = httpAs(server.url, await secretShown(page));
  await expect(page.getByText('never used')).toBeVisible();
  expect((await agent.get('/tools')).status).toBe(200);
  await expect(async () => {
    await visit(page, '/people?tab=keys');
    expect(await page.getByRole('main').innerText()).toContain('last used');
  }).toPass();
  await look(page, 'people-keys');
  await press(page, 'Revoke');
  await press(dialog(page), 'Revoke');
  await expect(page.getByText('Revoked')).toBeVisible();
  expect((await agent.get('/tools')).status).toBe(401);

  await visit(page, '/people');
  await press(page, 'Remove');
  await press(dialog(page), 'Remove');
  await expect(dialog(page)).toContainText('That would leave the tenant with no admin.');
});

test('the Connect page makes a key, shows its snippet, and turns green at the first call', async ({
  page,
  server,
  tenant,
}) => {
  const tools = [{ tool: 'peek', action: 'read', risk_level: 'low', executor: { kind: 'agent' } }];
  await tenant.apply({ tools, contexts: [{ name: 'desk', allowed_tools: ['peek'] }] });
  await signIn(page, await tenant.person('ann', ['admin']), '/connect');
  await press(page, 'Make the key');
  await field(page, 'Client').selectOption('HTTP, from any language');
  await expect(page.getByText('Waiting for the first call.')).toBeVisible();
  await promisify(execFile)('sh', ['-c', await page.locator('pre').innerText()]);
  await expect(page.getByText(/Connected.*peek/)).toBeVisible();
  await look(page, 'connect');
  await page.goto(`${server.url}/api/v1/docs`);
  await page.getByText('POST /runs/{run}/calls', { exact: true }).click();
  await look(page, 'reference');
});

test('single sign-on gives the roles of a person’s groups, and takes them away with the group or the rule', async ({
  openBrowser,
}) => {
  const provider = await startProvider();
  const server = await startServer({ env: provider.env });
  try {
    provider.serveClient(server.url);
    const tenant = tenantOn(server);
    await tenant.apply();
    const ann = await tenant.person('ann', ['admin']);
    const admin = await openBrowser({ baseURL: server.url });
    await signIn(admin, ann, '/people?tab=sso');
    await press(admin, 'Give a group roles');
    await field(admin, 'The provider’s group').fill('risk');
    await field(admin, 'Auditor').check();
    await press(admin, 'Save');
    await expect(admin.getByRole('listitem').filter({ hasText: 'risk' })).toContainText('Auditor');
    await look(admin, 'people-sso');

    const email = 'cy@example.com';
    async function enterAs(claims) {
      provider.state.account = { sub: 'cy', email, email_verified: true, groups: ['risk'], ...claims };
      const page = await openBrowser({ baseURL: server.url });
      await visit(page, '/audit/tools');
      await press(page, 'Use single sign-on');
      await page.waitForURL((url) => url.pathname === '/audit/tools' || url.searchParams.has('error'));
      return page;
    }
    const refusalOf = async (claims) => new URL((await enterAs(claims)).url()).searchParams.get('error');

    expect(await refusalOf({ email_verified: false })).toBe('unverified_email');
    const cy = await enterAs({});
    await expect(cy).toHaveURL('/audit/tools');
    expect(await refusalOf({ sub: 'another' })).toBe('other_identity');
    expect(await refusalOf({ groups: ['sales'] })).toBe('no_role');
    // A new tab: the old one leaves by itself at its next poll, which would abort a reload.
    const tab = await cy.context().newPage();
    await tab.goto('/audit/tools');
    await expect(tab).toHaveURL(/sign-in/);

    const again = await enterAs({});
    const api = await tenant.api(ann);
    await api.post('/sso-rules', { provider_group: 'risk', roles: ['approver'] });
    await again.reload();
    await expect(again.getByText('Your role cannot open this')).toBeVisible();
    await api.delete('/sso-rules/risk');
    expect(await tenant.cli(['user', 'list'])).not.toContain(email);
    expect((await api.post('/verify')).body.faults).toEqual([]);
  } finally {
    await server.stop();
    provider.close();
  }
});
