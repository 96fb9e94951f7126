import { expect, expectAccessible, screenshots, signIn, test } from '../../support/browser';
import { startEverything } from '../../support/mcp-everything';
import { ask, decide } from '../../support/review';
import { button } from '../../support/review-desk';

const configFor = (target) => ({
  tools: [
    {
      tool: 'tag',
      risk_level: 'low',
      reversible: 'full',
      approval_policy: { spot_check_rate: 1 },
      side_effects: ['Tags {{params.item}}'],
      executor: { kind: 'http', method: 'POST', url: `${target.url}/tags` },
    },
  ],
  contexts: [
    {
      name: 'prod',
      allowed_tools: ['tag'],
      network_egress: { allow: [target.host] },
      autonomy: { bad_spot_checks: 1, rejections: 1, suspend_on_rejections: true },
    },
  ],
});

test('a bad spot check lowers autonomy, a rejection suspends it, and only an admin raises it', async ({
  page,
  tenant,
  target,
  openBrowser,
}) => {
  await tenant.apply(configFor(target));
  const [approver, admin, { http }] = await Promise.all([
    tenant.person('approver', ['approver']),
    tenant.person('admin', ['admin']),
    tenant.agent('prod', 'tagger'),
  ]);
  await http.post('/runs', { run_id: 'r' });
  const tag = async (item) =>
    (await http.post('/runs/r/calls?wait=30', { step_id: item, tool: 'tag', params: { item } })).body;
  for (const item of ['crate', 'pallet']) expect((await tag(item)).status).toBe('succeeded');

  await signIn(page, approver, '/spot-checks');
  const check = (item) => page.getByRole('article').filter({ hasText: `Tags ${item}` });
  await expectAccessible(page);
  await screenshots(page, 'spot-checks');
  await button(check('crate'), 'Fine').click();
  await expect(check('crate').getByRole('status')).toContainText('Fine');
  await button(check('pallet'), 'Not fine').click();
  await page.getByLabel('What was wrong?').fill('That pallet is not ours.');
  await button(page, 'Mark as not fine').click();
  await expect(check('pallet').getByRole('status')).toContainText('That pallet is not ours.');

  const held = await ask(http, 'tag', { item: 'box' });
  await page.goto(held.link);
  await expect(page.getByRole('article')).toContainText(/autonomy/i);
  await decide(await tenant.api(approver), held, { kind: 'reject', reason: 'No.' });
  expect((await tag('bin')).status).toBe('blocked');
  await page.goto('/autonomy');
  await expect(page.getByRole('main')).toContainText('Suspended');
  await expect(button(page, 'Change level')).toBeDisabled();
  await expectAccessible(page);
  await screenshots(page, 'autonomy');

  const adminPage = await openBrowser();
  await signIn(adminPage, admin, '/autonomy');
  await button(adminPage, 'Change level').click();
  await adminPage.getByLabel('New level').selectOption('Runs alone');
  await adminPage.getByLabel('Reason, for the log').fill('The prompt is mended.');
  await button(adminPage, 'Save').click();
  await expect(adminPage.getByRole('main')).toContainText('No agent’s autonomy is lowered');
  await adminPage.getByRole('link', { name: 'History' }).click();
  await expect(adminPage.getByRole('main')).toContainText('The prompt is mended.');
  expect((await tag('shelf')).status).toBe('succeeded');
  expect(target.effects.map(({ body }) => body.item)).toEqual(['crate', 'pallet', 'shelf']);
});

test('one inbox holds all that needs a person, the palette finds it, and a stop is at hand', async ({
  page,
  tenant,
  target,
}) => {
  await tenant.apply(configFor(target));
  const [me, other] = [
    await tenant.person('me', ['approver', 'admin']),
    await tenant.person('other', ['admin']),
  ];
  const { http } = await tenant.agent('prod', 'tagger');
  await http.post('/runs', { run_id: 'r', goal: 'Tidy the yard' });
  await http.post('/runs/r/calls?wait=30', { step_id: 's', tool: 'tag', params: { item: 'Crate-77' } });
  await http.post('/runs/r/questions', { step_id: 'q', question: 'Which yard?' });
  // Only the other admin's change is for this one to confirm.
  for (const [by, email] of [
    [other, 'new@example.com'],
    [me, 'mine@example.com'],
  ])
    await (await tenant.api(by)).post('/invitations', { email, roles: ['auditor'] });
  await signIn(page, me, '/inbox');
  const needs = (name) => page.getByRole('list', { name }).getByRole('link');
  await expect(needs('1 question waits')).toContainText(['Which yard?']);
  await expect(needs('1 spot check')).toContainText(['Tags Crate-77']);
  await expect(needs('1 change to confirm')).toContainText(['new@example.com']);
  await expect(page.getByRole('link', { name: 'Inbox 3 waiting' })).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'inbox-needs');

  for (const [typed, option, link] of [
    ['ate-7', /^tagitem: Crate-77/, '/runs/r?step=s'],
    ['YARD', /^Tidy the yard/, '/runs/r'],
    ['creden', /^Credentials/, '/credentials'],
  ]) {
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Find anything' }).fill(typed);
    await expect(page.getByRole('option').last()).toHaveText(option);
    await page.keyboard.press('End');
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(link);
  }

  await button(page, 'Stop agents…').click();
  await page.getByLabel('Agent', { exact: true }).selectOption('tagger');
  await page.getByLabel('Reason').fill('The ERP is down.');
  await button(page, 'Stop now').click();
  await expect(page.getByRole('complementary').filter({ hasText: 'The ERP is down.' })).toBeVisible();
  await expectAccessible(page);
});

test('a person fills in the form of a real MCP server, and its call goes on', async ({ page, tenant }) => {
  const up = await startEverything('http');
  const executor = { kind: 'mcp', server: 'up', name: 'trigger-elicitation-request' };
  await tenant.apply({
    servers: [{ name: 'up', url: up.url }],
    tools: [{ tool: 'sign_up', risk_level: 'low', reversible: 'full', executor }],
    contexts: [{ name: 'desk', allowed_tools: ['*'], network_egress: { allow: [up.host] } }],
  });
  const person = await tenant.person('ada', ['approver', 'admin']);
  const { http } = await tenant.agent('desk');
  await http.post('/runs', { run_id: 'r' });
  await http.post('/runs/r/calls?wait=0', { step_id: 's', tool: 'sign_up', params: {} });
  await signIn(page, person, '/questions');
  await expect(page.getByRole('heading', { name: /The server up asks/ })).toBeVisible();
  await page.getByLabel('String', { exact: true }).fill('Ada');
  await page.getByLabel(/^Integer/).fill('101');
  await page.getByRole('radio', { name: 'Wonder Woman' }).check();
  await screenshots(page, 'server-form');
  await expectAccessible(page);
  await button(page, 'Send the answer').click();
  await expect(page.getByLabel(/^Integer/)).toBeFocused();
  await expect(page.getByLabel(/^Integer/)).toHaveAccessibleDescription(/must be at most 100/);
  await screenshots(page, 'server-form-refused');
  await page.getByLabel(/^Integer/).fill('7');
  await button(page, 'Send the answer').click();

  const { body } = await http.get('/runs/r/calls/s?wait=30');
  expect(JSON.stringify(body.result)).toMatch(/Name: Ada.*Favorite Integer: 7.*hero-3/);
  await page.goto('/servers/up');
  await expect(page.getByRole('region', { name: 'Its instructions to agents' })).toContainText(
    'Everything Server',
  );
  await screenshots(page, 'server-instructions');
  up.close();
});
