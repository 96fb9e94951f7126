import { readFile } from 'node:fs/promises';
import { expect, expectAccessible, hydrated, screenshots, signIn, test } from '../../support/browser';
import { NOTES, recordRun } from '../../support/proof';
import { button } from '../../support/review-desk';

async function saved(page, link) {
  const download = page.waitForEvent('download');
  await link.click();
  return (await download).path();
}

test('an auditor lists the last day’s tools in one click, exports calls and a bundle, and verifies against a kept seal', async ({
  page,
  tenant,
}) => {
  await tenant.apply(NOTES);
  const agent = await tenant.agent('prod');
  await recordRun(agent, 'a');
  await agent.http.post('/runs', { run_id: 'b' });
  await agent.http.post('/runs/b/calls', { step_id: 's', tool: '=HYPERLINK("x")' });
  await signIn(page, await tenant.person('auditor', ['auditor']), '/audit');
  await expectAccessible(page);
  const csv = await readFile(await saved(page, page.getByRole('link', { name: 'Export CSV' })), 'utf8');
  expect(csv).toContain(`'=HYPERLINK`);
  const lines = await readFile(await saved(page, page.getByRole('link', { name: 'Export JSONL' })), 'utf8');
  expect(
    lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).verdict),
  ).toEqual(['blocked', 'allowed']);

  await page.getByRole('link', { name: /last 24 hours/ }).click();
  await expect(page.getByRole('row', { name: /note/ })).toContainText('test-agent');
  await page.getByRole('main').getByRole('link', { name: 'Administration' }).click();
  await expect(page.getByRole('main')).toContainText('made a key for test-agent in prod');
  await expectAccessible(page);
  await screenshots(page, 'administration');

  await page.goto('/runs/a');
  expect(
    await tenant.cli(['replay', await saved(page, page.getByRole('link', { name: 'Download bundle' }))]),
  ).toMatch(/^identical/);

  await page.getByRole('link', { name: 'Audit', exact: true }).click();
  await page.getByRole('link', { name: 'Integrity' }).click();
  await button(page, 'Seal now').click();
  await expect(page.getByText(/holds everything logged so far/)).toBeVisible();
  const kept = page.getByLabel(/A seal that you kept/);
  await kept.setInputFiles({ name: 'a.json', mimeType: 'application/json', buffer: Buffer.from('{') });
  await expect(button(page, 'Verify')).toBeDisabled();
  await kept.setInputFiles(
    await saved(page, page.getByRole('link', { name: 'Download', exact: true }).first()),
  );
  await button(page, 'Verify').click();
  await expect(page.getByText('It still holds all that your seal held.')).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'integrity');
});

test('an admin ends a run and erases a step’s content, and every page that showed it still opens', async ({
  page,
  tenant,
}) => {
  await tenant.apply(NOTES);
  const { http } = await tenant.agent('prod');
  await http.post('/runs', { run_id: 'a' });
  const { approval_id } = (
    await http.post('/runs/a/calls', {
      step_id: 's',
      tool: 'pay',
      params: { invoice: 'X-9', payee: 'Forgetme' },
      reason: 'It is due.',
    })
  ).body;
  await http.post('/runs/a/calls', { step_id: 'other', tool: 'note', reason: 'It is due.' });
  await signIn(page, await tenant.person('admin', ['admin']), '/runs/a?step=s');
  await expect(page.getByRole('main')).toContainText('Forgetme');
  await screenshots(page, 'run-open');
  await button(page, 'End the run…').click();
  await screenshots(page, 'end-run');
  await page.getByRole('dialog').getByRole('button', { name: 'End the run' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('main')).toContainText('Cancelled');
  await page
    .locator('[data-step=s]')
    .getByText('Ids, raw JSON, forking and erasure', { exact: true })
    .click();
  await button(page, 'Erase…').click();
  await page.getByLabel('Reason').fill('The payee asked.');
  await button(page, 'Erase for good').click();
  await expect(page.getByRole('dialog')).toContainText('another step of run a holds the same: other');
  await expectAccessible(page);
  await screenshots(page, 'erased');
  await button(page, 'Erase it there too').click();
  await expect(page.getByRole('dialog')).toContainText('erased from the other steps');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('main')).not.toContainText(/Forgetme|It is due/);

  for (const link of [
    '/runs/a?step=s',
    `/approvals/${approval_id}`,
    '/inbox?tab=decided',
    '/audit',
    '/audit/calls/a/s',
  ]) {
    expect((await page.goto(link)).status(), link).toBe(200);
    await expect(page.getByRole('main')).toContainText('pay');
    await expect(page.getByRole('main')).not.toContainText(/Forgetme|X-9/);
  }
  expect(await tenant.cli(['verify'])).toMatch(/^OK/);
});

test('a call’s account holds a long value whole, with nothing to unfold', async ({ page, tenant }) => {
  await tenant.apply(NOTES);
  const long = `${'a '.repeat(10_000)}middle${' z'.repeat(10_000)}`;
  await recordRun(await tenant.agent('prod'), 'a', long);
  await signIn(page, await tenant.person('auditor', ['auditor']), '/audit/calls/a/s');
  await expect(page.getByRole('main')).toContainText(long);
  await expect(page.getByRole('button', { name: /more characters/ })).toHaveCount(0);
});

test('an admin holds a run, sees what a period would remove, and finds the other run gone', async ({
  page,
  tenant,
}) => {
  await tenant.apply(NOTES);
  const agent = await tenant.agent('prod');
  for (const run of ['disputed', 'routine']) await recordRun(agent, run);
  const admin = await tenant.person('admin', ['admin']);
  await (await tenant.api(admin)).post('/seals');
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];

  await signIn(page, admin, '/runs/disputed');
  await button(page, 'Legal hold…').click();
  await dialog.getByLabel('Reason').fill('Case 2291');
  await button(page, 'Place the hold').click();
  await expect(main).toContainText('This run is under a legal hold.');
  await screenshots(page, 'held-run');

  await page.goto('/retention');
  await hydrated(page);
  await page.getByLabel('Days to keep whole runs').fill('0.000001');
  await button(page, 'Review the change').click();
  await expect(dialog).toContainText(/1 run\. The period.*1 older run is kept for a legal hold/);
  await screenshots(page, 'retention-review');
  await dialog.getByRole('button').filter({ hasText: /Send/ }).click();
  await page.waitForURL(/changes/);
  await tenant.cli(['change', 'confirm', page.url().split('/').at(-1) as string]);
  await expect.poll(async () => (await agent.http.get('/runs/routine/calls/s')).status).toBe(410);

  await page.goto('/runs/routine');
  await expect(main).toContainText('This run is no longer kept');
  await screenshots(page, 'removed-run');
  await page.goto('/audit/administration');
  await expect(main).toContainText('Retention removed 1 run');
  await page.goto('/retention');
  await hydrated(page);
  await expectAccessible(page);
  await screenshots(page, 'retention');
  await button(page, 'Lift…').click();
  await dialog.getByLabel('Reason').fill('Settled');
  await button(page, 'Lift the hold').click();
  await expect(main).toContainText('No run is under a legal hold.');
});

test('an admin finds a customer in every run and erases them, and no address holds the text', async ({
  page,
  tenant,
}) => {
  await tenant.apply(NOTES);
  const { http } = await tenant.agent('prod');
  for (const run_id of ['ended', 'open']) {
    await http.post('/runs', { run_id, goal: 'Refund Ida Penn for her broken kettle' });
    await http.post(`/runs/${run_id}/calls`, { step_id: 's', tool: 'pay', params: { payee: 'IDA PENN' } });
  }
  await http.post('/runs/ended/finish', { status: 'completed' });
  const addresses = [];
  page.on('request', (request) => addresses.push(request.url()));
  await signIn(page, await tenant.person('admin', ['admin', 'auditor']), '/audit');
  await page.getByRole('link', { name: 'Erasure' }).click();
  await page.waitForURL(/erasure/);
  await hydrated(page);
  await page.getByLabel('Text to find').fill('Ida Penn');
  await button(page, 'Find everywhere').click();
  await expect(page.getByRole('list', { name: 'Can be erased' })).toContainText('refund ida penn');
  await expect(page.getByRole('list', { name: 'Cannot be erased now' })).toContainText('The run is open');
  await expectAccessible(page);
  await screenshots(page, 'erasure-found');

  await button(page, 'Erase…').click();
  await page.getByLabel('Reason').fill('Ida Penn asked.');
  await button(page, 'Erase for good').click();
  await expect(page.getByRole('dialog')).toContainText('must not hold the text');
  await screenshots(page, 'erasure-refused');
  await page.getByLabel('Reason').fill('Ticket 4411.');
  await button(page, 'Erase for good').click();
  await expect(page.getByRole('main')).toContainText('Not everything was erased');
  await screenshots(page, 'erasure-done');
  await page.goto('/runs/ended?step=s');
  await expect(page.getByRole('main')).toContainText('pay');
  await expect(page.getByRole('main')).not.toContainText(/penn/i);
  expect(addresses.filter((address) => /penn/i.test(address))).toEqual([]);
});
