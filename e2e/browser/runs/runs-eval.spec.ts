import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CONFIG } from '@/examples/refunds/agent';
import { scriptedModel } from '@/examples/refunds/model';
import { packagePath } from '@/lib/settings/package-path';
import { expect, screenshots, signIn, test } from '../../support/browser';
import { look, press, visit } from '../../support/pages';
import { decide } from '../../support/review';

const AGENT = packagePath('dist/examples/refunds/main.js');

test('a rejection becomes a case, which the agent fails until its prompt is mended', async ({
  page,
  server,
  tenant,
  target,
  openBrowser,
}) => {
  target.on('/chat/completions', ({ body }) => scriptedModel(body.messages));
  const provider = { network_egress: { allow: [target.host] }, models: { openai: { url: target.url } } };
  await tenant.apply({ ...CONFIG, contexts: [{ ...CONFIG.contexts[0], ...provider }] });
  const me = await tenant.person('me', ['approver', 'auditor', 'admin']);
  const api = await tenant.api(me);
  const env = { TRISLUICE_URL: server.url, TRISLUICE_KEY: (await tenant.agent('refunds')).key };
  const served = promisify(execFile)(
    process.execPath,
    [AGENT, 'My mug arrived in pieces.', 'It is K-2291.'],
    { env },
  );
  async function request(amount) {
    const pending = async () => (await api.get('/approvals?status=pending')).body.items;
    await expect.poll(pending).toMatchObject([{ params: { amount } }]);
    return (await pending())[0];
  }
  const rejected = await request(109);
  await decide(api, rejected, { kind: 'reject', reason: 'Only the mug is broken.' });
  await decide(api, await request(18), { kind: 'approve' });
  await served;

  await signIn(page, me, `/approvals/${rejected.approval_id}`);
  await page.getByRole('link', { name: 'Save as a test' }).click();
  const expected = page.getByRole('list', { name: 'What is expected' });
  await expect(expected.getByRole('listitem')).toHaveText([/amount: 109.*rejected it/, /amount: 18.*It ran/]);
  await expect(expected.getByRole('combobox').first()).toHaveValue('unwanted');
  await page.getByLabel('Name of the case').fill('broken-mug');
  await press(page, 'Add a check');
  await page.getByLabel('Kind').selectOption('Check the ending');
  await page.getByLabel('CEL that must hold').fill('said.contains("on its way")');
  await look(page, 'case-form');
  await press(page, 'Save the case');
  await expect(page.getByRole('list', { name: 'Cases' })).toContainText('broken-mugNot evaluated yet');

  const evaluate = (...flags) =>
    server.cli(['eval', 'refunds', '--tenant', tenant.id, '--send', '--', process.execPath, AGENT, ...flags]);
  expect(await evaluate()).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('that a person rejected'),
  });
  expect(await evaluate('--mended')).toMatchObject({ code: 0 });
  await visit(page, '/suites/refunds');
  await expect(page.getByRole('list', { name: 'Cases' })).toContainText('BetterPassed');
  await look(page, 'suite');
  await page.getByRole('link', { name: /Report 1: 0 of 1 passed/ }).click();
  await page.getByRole('link', { name: 'broken-mug' }).click();
  await expect(page.getByRole('region', { name: 'What was found' })).toContainText(
    'refund_order that a person rejected',
  );
  await expect(page.getByText('What the agent did now')).toBeVisible();
  await look(page, 'attempt');

  const attempt = page.url();
  await visit(page, '/suites/refunds');
  await page.getByRole('link', { name: 'Ask again' }).click();
  await page.getByLabel('Add to the system prompt').fill('Refund only what is broken.');
  await press(page, 'Ask 2 turns');
  await expect(page.getByText('2 of 2 asked: 1 better, 0 worse.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Turns' }).getByRole('listitem')).toHaveText([
    /turn 3As expectedThe recorded answer was wrong/,
    /turn 4As expected$/,
  ]);
  expect(target.effects[0].body.messages[0].content).toMatch(
    /kitchen shop.*\n\nRefund only what is broken\.$/,
  );
  await page.getByRole('button', { name: /turn 3/ }).click();
  await screenshots(page, 'suite-ask');

  if (!process.env.TEST_SCREENSHOTS) return;
  const chinese = await openBrowser({ locale: 'zh-CN', storageState: await page.context().storageState() });
  const form = `/runs/${rejected.run_id}/test?suite=refunds&name=broken-mug`;
  for (const [n, link] of ['/suites', '/suites/refunds?report=1', attempt, form].entries()) {
    await visit(chinese, link);
    await screenshots(chinese, `eval-zh-${n}`);
  }
});
