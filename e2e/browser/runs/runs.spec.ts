import type { Page } from '@playwright/test';
import {
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  PHONE,
  screenshots,
  signIn,
} from '../../support/browser';
import { openRun, stepOf, test } from '../../support/timeline';

const runsOf = (page: Page, name = 'Runs') =>
  page.getByRole('main').getByRole('list', { name }).getByRole('listitem');

test('the run list is live, filtered and paged, and an approver sees only the runs behind requests', async ({
  page,
  floor,
  tenant,
  openBrowser,
}) => {
  await signIn(page, floor.manager, '/runs');
  await expect(page.getByText('No runs yet')).toBeVisible();
  await page.mouse.move(0, 0);
  const quiet = await openRun(floor.agent, 'quiet', { goal: 'Count the stock' });
  await quiet.call('read', 'get_stock', { sku: 'SKU-1' });
  await expect(runsOf(page)).toHaveText([/Count the stock/]);
  for (let n = 0; n < 50; n++) await openRun(floor.agent, `routine-${n}`);
  const asking = await openRun(floor.agent, 'asking', {
    goal: 'Move the surplus to B',
    parent_run_id: 'quiet',
  });
  await asking.ask('move', { quantity: 5 });
  await (
    await openRun(floor.agent, 'broken', { goal: 'Reorder pallets' })
  ).post('finish', { status: 'failed' });

  await expect(runsOf(page).first()).toContainText('Reorder pallets');
  await expect(runsOf(page)).toHaveCount(50);
  await screenshots(page, 'run-list');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Older' }).click();
  await expect(runsOf(page)).toHaveCount(3);
  await page.getByLabel('Status').selectOption('failed');
  await expect(page).toHaveURL(/status=failed/);
  await expect(runsOf(page)).toHaveText([/Reorder pallets/]);
  await page.getByLabel('Goal, id, agent or value').fill('ask');
  await page.keyboard.press('Enter');
  await expect(page.getByText('No run matches')).toBeVisible();
  await page.goto('/runs?parent_run_id=quiet');
  await expect(runsOf(page)).toHaveText([/Child run.*Move the surplus to B.*1 unfinished/]);

  const phone = await openBrowser({ locale: 'zh-CN', viewport: PHONE });
  await signIn(phone, await tenant.person('approver', ['approver']), '/runs');
  await expect(runsOf(phone, '运行')).toHaveText([/Move the surplus to B/]);
  await expectNoSidewaysScroll(phone);
  await runsOf(phone, '运行').getByRole('link').click();
  await expect(stepOf(phone, 'move')).toContainText('已批准 0 / 1');
  await expect(phone.getByRole('link', { name: 'quiet' })).toHaveCount(0);

  const parts = ['', '/outline', '/steps?seqs=2', '/steps/read', '/events?from=1&to=2', '/state', '/replay'];
  const statuses = (reader: Page, paths: string[]) =>
    Promise.all(
      paths.map(async (path) => (await reader.request.get(`/api/console/runs/quiet${path}`)).status()),
    );
  expect(await statuses(page, parts)).toEqual(parts.map(() => 200));
  expect(await statuses(phone, parts)).toEqual(parts.map(() => 404));
  const malformed = [
    '/outline?after=-1',
    '/steps?seqs=2,x',
    `/steps?seqs=${Array(301).fill(2)}`,
    '/events?from=0&to=1e99',
  ];
  expect(await statuses(page, malformed)).toEqual(malformed.map(() => 400));
});
