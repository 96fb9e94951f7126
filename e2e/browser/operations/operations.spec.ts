import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { CONTEXT, inventoryConfig } from '@/examples/inventory/config';
import { startErp } from '@/examples/inventory/erp/server';
import { packagePath } from '@/lib/settings/package-path';
import { expect, signIn, test } from '../../support/browser';
import { dialog, field, look, press, visit } from '../../support/pages';
import { needing } from '../../support/programs';

const approve = (page) => page.getByRole('button', { name: /^Approve/ }).click();

async function rollBack(page) {
  await press(page, 'Roll back');
  await field(page, 'Why').fill('It was a mistake.');
  await press(dialog(page), 'Propose the rollback');
}

test('a file that changes after its write was shown puts its request out of date, and one that changes after the write stops its rollback', async ({
  page,
  server,
  tenant,
}) => {
  mkdirSync(join(server.dataDir, tenant.id));
  const folder = realpathSync(join(server.dataDir, tenant.id));
  const config = parse(
    readFileSync(packagePath('examples/filesystem/filesystem.yaml'), 'utf8').replaceAll('/srv/notes', folder),
  );
  const program = createRequire(import.meta.url).resolve(
    '@modelcontextprotocol/server-filesystem/dist/index.js',
  );
  config.servers[0].command = [process.execPath, program, folder];
  await tenant.apply(config);
  const path = join(folder, 'notes.md');
  writeFileSync(path, 'Ships on Friday.\n');
  const { http } = await tenant.agent('assistant');
  await http.post('/runs', { run_id: 'r' });
  const { body: held } = await http.post('/runs/r/calls', {
    step_id: 's',
    tool: 'write_file',
    params: { path, content: 'Ships on Monday.\n' },
  });

  await signIn(page, await tenant.person('ann', ['approver']), held.approval_url);
  await expect(page.getByText('This check is best-effort.')).toBeVisible();
  writeFileSync(path, 'Ships on Friday.\nHold for legal.\n');
  await page.reload();
  await expect(page.getByRole('region', { name: /would not run/ })).toContainText('Hold for legal.');
  expect([(await http.get('/runs/r/calls/s')).body.status, readFileSync(path, 'utf8')]).toEqual([
    'pending',
    'Ships on Friday.\nHold for legal.\n',
  ]);
  await look(page, 'stale-card');

  await page.getByRole('button', { name: /^Ask again/ }).click();
  await page.waitForURL((url) => url.href !== held.approval_url);
  await approve(page);
  await page.getByRole('link', { name: 'Open the operation' }).click();
  await expect(page.getByText('The call succeeded.')).toBeVisible();
  writeFileSync(path, 'Ships on Monday, with the fix.\n');
  await rollBack(page);
  await expect(dialog(page)).toContainText('would overwrite');
  await expect(dialog(page)).toContainText('This was stopped, because the target may have changed.');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('region', { name: 'Rollback' })).toContainText('with the fix');
  await look(page, 'rollback-refused');
  expect(readFileSync(path, 'utf8')).toBe('Ships on Monday, with the fix.\n');
});

test('a transfer is rolled back from the console, and an unknown outcome stands first until it is resolved', async ({
  page,
  tenant,
  target,
}) => {
  const erp = await startErp();
  const config = inventoryConfig(erp.host);
  const executor = { kind: 'http', url: `${target.url}/note` };
  config.tools.push({
    tool: 'note',
    risk_level: 'low',
    reversible: 'full',
    target: { resource: "'board'" },
    executor,
  });
  config.contexts[0].allowed_tools.push('note');
  config.contexts[0].network_egress.allow.push(target.host);
  await tenant.apply(config);
  const { http } = await tenant.agent(CONTEXT);
  await http.post('/runs', { run_id: 'r' });
  const call = async (step_id, tool, params, wait = 0) =>
    (await http.post(`/runs/r/calls?wait=${wait}`, { step_id, tool, params })).body;
  target.on('/note', (_, response) => void response.destroy());
  await call('lost', 'note', { n: 1 }, 30);
  target.on('/note', () => ({}));
  await call('next', 'note', { n: 2 });
  const held = await call('s', 'create_stock_transfer', {
    sku: 'SKU-2210',
    quantity: 300,
    from_warehouse: 'A',
    to_warehouse: 'C',
  });

  await signIn(page, await tenant.person('ann', ['approver']), held.approval_url);
  await approve(page);
  await expect.poll(() => erp.books().transfers).toMatchObject([{ status: 'picking' }]);
  await visit(page, '/operations');
  await expect(page.getByRole('main').getByRole('listitem')).toContainText([
    /n: 1.*A person has to check\./,
    /create_stock_transfer.*300 of SKU-2210/,
  ]);
  await look(page, 'operations');

  await page.getByRole('link', { name: 'create_stock_transfer' }).click();
  await rollBack(page);
  await page.getByRole('link', { name: 'Decide the rollback' }).click();
  await expect(page.getByText(/asks to roll back/)).toBeVisible();
  await look(page, 'rollback-card');
  await approve(page);
  await expect.poll(() => erp.books().transfers).toMatchObject([{ status: 'cancelled' }]);
  expect(erp.books().stock['SKU-2210'].A.on_hand).toBe(2_600);

  await visit(page, '/inbox');
  await page.getByRole('list', { name: '1 outcome is unknown' }).getByRole('link', { name: 'note' }).click();
  await expect(page.getByRole('region', { name: 'Waiting for its lock' })).toBeVisible();
  await look(page, 'operation-unknown');
  await page.getByRole('button', { name: /^Resolve/ }).click();
  await dialog(page).getByRole('radio').first().check();
  await dialog(page).getByRole('textbox').fill('It is on the board.');
  await press(dialog(page), 'Record the outcome');
  await expect.poll(() => target.effects.map(({ body }) => body.n)).toEqual([1, 2]);
  await erp.close();
});

needing(
  test,
  'Prometheus',
  'Alertmanager',
)(
  'the drills pass under Prometheus and Alertmanager, and the Incidents page shows one from alert to recovery',
  async ({ page, server }) => {
    test.setTimeout(360_000);
    const env = { ...process.env, TRISLUICE_URL: server.url, TRISLUICE_TOKEN: server.operatorToken };
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      [packagePath('dist/examples/ops-agent/main.js'), 'drills'],
      { env },
    ).catch((error) => error);
    expect(stdout, stderr).toContain('9 of 9 drills passed.');

    const account = { email: 'ann@drills.example', password: 'a-long-password' };
    const tenant = /downstream throttling +(\S+)/.exec(stdout)[1];
    await server.cli(
      ['user', 'add', account.email, '--role', 'approver', '--password-stdin', '--tenant', tenant],
      { stdin: account.password },
    );
    await signIn(page, account, '/incidents');
    await expect(page.getByRole('definition')).toContainText([
      '1 of 1',
      '1 of 1',
      '1 of 1',
      '0 of 1',
      'Waiting for people',
    ]);
    await look(page, 'incidents');

    await page.getByRole('link', { name: 'ConsumerLagGrowing' }).click();
    await expect(page.getByRole('region', { name: 'Hypotheses' })).toContainText(
      /downstream throttling.*Supported.*Sink errors went from 0/s,
    );
    await expect(
      page.getByRole('figure', { name: /Lag by partition/ }).locator('.recharts-line'),
    ).toHaveCount(6);
    await expect(page.getByRole('region', { name: 'Approval and effect' })).toContainText(
      'Every benefit was seen',
    );
    await look(page, 'incident');
    await page.getByRole('region', { name: 'Plan' }).evaluate((plan) => plan.scrollIntoView());
    await look(page, 'incident-plan');
    await page.getByRole('figure', { name: /Backlog/ }).evaluate((chart) => chart.scrollIntoView());
    await look(page, 'incident-effect');
    await page.getByRole('region', { name: 'Evidence' }).evaluate((chart) => chart.scrollIntoView());
    await look(page, 'incident-evidence');

    await press(page, 'Change the label');
    await field(page, 'True cause').fill('Input burst');
    await press(dialog(page), 'Save the label');
    await expect(page.getByText('Labelled otherwise')).toBeVisible();
  },
);
