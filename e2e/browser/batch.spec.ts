import { expect, expectAccessible, screenshots, signIn } from '../support/browser';
import { ask, decide, settled, TRANSFER } from '../support/review';
import { button, test } from '../support/review-desk';

test('a batch shows what differs, with totals, and reports each result', async ({ page, desk }) => {
  const colleague = await desk.colleague();
  await settled(desk.agent, colleague, 'create_stock_transfer', { ...TRANSFER, sku: 'AGAIN' });
  await desk.transfer({ sku: 'ONE', quantity: 100 });
  await desk.transfer({ sku: 'MOVED', quantity: 200, to_warehouse: 'C' });
  const closed = await desk.transfer({ sku: 'CLOSED', quantity: 300 });
  await desk.transfer({ sku: 'FOUR', quantity: 400 });
  await desk.transfer({ sku: 'AGAIN' });
  for (const table of ['a', 'b']) await ask(desk.agent, 'drop_table', { table });

  await signIn(page, desk.approver, '/inbox');
  await expect(page.getByRole('link', { name: /together/ })).toHaveText([
    /Review together \(5\).*create_stock_transfer/,
  ]);
  await page.getByRole('link', { name: /together/ }).click();
  const row = (text: string) => page.getByRole('row').filter({ hasText: text });
  await expect(page.getByRole('columnheader')).toContainText(['sku', 'Quantity', 'to_warehouse']);
  await expect(row('AGAIN')).toContainText('Already ran');
  await expect(row('AGAIN').getByRole('checkbox')).not.toBeChecked();
  await expect(row('Total of the 4 selected')).toContainText('1,000 units');
  await expect(row('MOVED')).toContainText('C has room for 8000');
  await screenshots(page, 'batch');
  await expectAccessible(page);

  desk.room.C = 5;
  await decide(colleague, closed, { kind: 'reject' });
  await desk.transfer({ sku: 'LATE' });
  await button(page, 'Approve 4').click();
  await button(page.getByRole('dialog'), 'Approve 4').click();

  await expect(row('ONE')).toContainText('Succeeded');
  await expect(row('FOUR')).toContainText('Succeeded');
  await expect(row('MOVED')).toContainText(/Stale.*The target changed after it was shown/);
  await expect(row('CLOSED')).toContainText('had already rejected this request');
  await screenshots(page, 'batch-results');
  expect(
    desk
      .sent()
      .map(({ sku }) => sku)
      .sort(),
  ).toEqual(['AGAIN', 'FOUR', 'ONE']);

  await row('AGAIN').getByRole('checkbox').check();
  await button(page, 'Reject 1').click();
  await button(page, 'Not needed').click();
  await expect(row('AGAIN')).toContainText('Rejected');
});
