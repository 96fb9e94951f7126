import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, hydrated, signIn, tenantOn, test } from '../../support/browser';
import { httpAs } from '../../support/http';
import { startProvider } from '../../support/identity-provider';
import { dialog, field, look, press, visit } from '../../support/pages';
import { needing } from '../../support/programs';
import { startServer } from '../../support/server';

async function secretShown(page) {
  const secret = await dialog(page).locator('code').innerText();
  await press(dialog(page), 'Done');
  return secret;
}

async function confirmAlone(page) {
  await expect(page.getByRole('button', { name: 'Confirm alone' })).toBeVisible();
  await look(page, 'people-change');
  await press(page, 'Confirm alone');
  await press(dialog(page), 'Put in force');
  await expect(dialog(page)).toBeHidden();
  await expect(page.getByText('confirmed it.')).toBeVisible();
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
  await expect(bob.getByText('It still waits for an admin')).toBeVisible();
  await expect(page.getByRole('link', { name: email })).toBeVisible();
  await look(page, 'people-waiting');
  await page.getByRole('link', { name: email }).click();
  await confirmAlone(page);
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
  // The page polls. One that is sent between the change and its answer must not find the session gone.
  let polled;
  await bob.route('/account', async (route) => {
    const response = await route.fetch();
    polled ??= await (await bob.request.get('/api/console/pending-count')).json();
    await route.fulfill({ response });
  });
  await press(bob, 'Change password');
  await expect(bob.getByText('Your password is changed')).toBeVisible();
  expect(polled).toMatchObject({ ok: true });
  await bob.unrouteAll({ behavior: 'wait' });

  await press(bob, 'New token');
  await press(dialog(bob), 'Create');
  const own = httpAs(server.url, await secretShown(bob));
  expect((await own.get('/approvals')).status).toBe(200);
  await expect(bob.getByRole('button', { name: 'Revoke' })).toBeVisible();
  await look(bob, 'account');

  const other = tenantOn(server);
  await other.apply();
  await visit(bob, await other.cli(['user', 'invite', email, '--role', 'auditor']));
  await field(bob, 'Password').fill('second-password');
  await press(bob, 'Accept and sign in');
  await bob.waitForURL('/runs');
  await hydrated(bob);
  await press(bob, `Account: ${email}`);
  await bob.getByRole('menuitemradio', { name: tenant.id }).click();
  await bob.waitForURL('/inbox');
});

test('a member’s form from an older page saves nothing, and a new group opens its change', async ({
  page,
  tenant,
}) => {
  await tenant.apply();
  const { email } = await tenant.person('bob', ['approver', 'auditor']);
  await signIn(page, await tenant.person('ann', ['admin']), '/people');
  const row = page.getByRole('listitem').filter({ hasText: email });
  async function saveGroup() {
    await press(row, 'Edit');
    await field(page, 'Approver groups').fill('finance');
    await press(dialog(page), 'Save');
  }
  await tenant.person('bob', ['approver']);
  await saveGroup();
  await expect(dialog(page)).toContainText('now holds approver, which is not what you saw');
  await look(page, 'people-stale');
  await visit(page, '/people');
  await saveGroup();
  await confirmAlone(page);
  expect(await tenant.cli(['user', 'list'])).toMatch(/bob@\S+ +approver +finance/);
});

test('a Chinese form names its refused field in Chinese, a double press acts once, and the only admin stays', async ({
  tenant,
  page: english,
  openBrowser,
}) => {
  await tenant.apply();
  await signIn(english, await tenant.person('ann', ['admin']), '/people');
  await expect(english.getByRole('button', { name: 'Remove' })).toHaveAccessibleDescription(/only admin/);
  const page = await openBrowser({ locale: 'zh-CN', storageState: await english.context().storageState() });
  await visit(page, '/people');
  await press(page, '邀请');
  const [email, submit] = [dialog(page).locator('[name=email]'), dialog(page).locator('[type=submit]')];
  await submit.click();
  await expect(email).toHaveJSProperty('validationMessage', '此项为必填。');
  await email.fill(`bob@${tenant.id}.example`);
  await submit.click();
  await expect(dialog(page).getByRole('alert')).toHaveText('部分输入无效。角色：至少要选择一个角色');
  await look(page, 'people-refused');

  const sent = [];
  page.on('request', (request) => request.method() === 'POST' && sent.push(request));
  const presses = [
    () => submit.dblclick(),
    () => submit.evaluate((button) => [button.click(), button.click()]),
    () => submit.evaluate(({ form }) => [form.requestSubmit(), form.requestSubmit()]),
  ];
  for (const [at, pressTwice] of presses.entries()) {
    await visit(page, '/people?tab=tokens');
    await page.getByRole('button', { name: '新建令牌' }).click();
    await pressTwice();
    await expect(dialog(page).locator('code')).toBeVisible();
    expect(sent).toHaveLength(at + 1);
  }
});

test('a secret rotated in the console stays an OAuth client’s, and the call’s account names each sign-in', async ({
  page,
  tenant,
  target,
}) => {
  target.on('/token', () => ({ access_token: 'a-fetched-token', token_type: 'Bearer', expires_in: 600 }));
  await tenant.apply({
    tools: [
      {
        tool: 'pay',
        risk_level: 'high',
        executor: { kind: 'http', url: `${target.url}/pay`, credential: 'erp' },
      },
    ],
    contexts: [{ name: 'desk', allowed_tools: ['pay'], network_egress: { allow: [target.host] } }],
  });
  const ann = await tenant.person('ann', ['admin', 'approver']);
  const api = await tenant.api(ann);
  const oauth = { token_url: `${target.url}/token`, client_id: 'gate', audience: 'erp', auth: 'post' };
  await api.post('/credentials', { name: 'erp', value: 'the-first-secret', oauth });
  await signIn(page, ann, '/credentials');
  await press(page, 'Rotate');
  await dialog(page).locator('[name=value]').fill('the-second-secret');
  await look(page, 'credential-rotate');
  await press(dialog(page), 'Save');
  await expect(dialog(page)).toBeHidden();
  expect((await api.get('/credentials')).body.items).toMatchObject([{ version: 2, oauth }]);

  const { http } = await tenant.agent('desk');
  await http.post('/runs', { run_id: 'r' });
  const { approval_id, action_hash } = (await http.post('/runs/r/calls', { step_id: 's', tool: 'pay' })).body;
  await api.post(`/approvals/${approval_id}/decisions`, { kind: 'approve', action_hash });
  await http.get('/runs/r/calls/s?wait=30');
  expect(target.requests.at(-1).headers.authorization).toBe('Bearer a-fetched-token');
  await visit(page, '/audit/calls/r/s');
  await expect(page.getByText(/Signed in with the token tok_\w+ · Issued by/)).toBeVisible();
  await look(page, 'why-signed-in');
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
  const remove = page.getByRole('button', { name: 'Remove', exact: true });
  await expect(remove).toBeDisabled();
  await expect(remove).toHaveAccessibleDescription('This is the only admin. Make another one first.');
});

needing(test, 'curl')(
  'the Connect page makes a key, shows its snippet, and turns green at the first call',
  async ({ page, server, tenant }) => {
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
  },
);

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

    provider.state.algorithm = 'HS256';
    expect(await refusalOf({})).toBe('OAuthCallback');
    provider.state.algorithm = 'ES256';
    const again = await enterAs({});
    await expect(again).toHaveURL('/audit/tools');
    const api = await tenant.api(ann);
    const { body } = await api.post('/sso-rules', { provider_group: 'risk', roles: ['approver'] });
    await api.post(`/changes/${body.waiting.change_id}/confirm`);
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
