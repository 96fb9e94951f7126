import type { Page } from '@playwright/test';
import {
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  PHONE,
  screenshots,
  signIn,
} from '../../support/browser';
import { decide } from '../../support/review';
import { button } from '../../support/review-desk';
import { linesOf, openRun, rowButton, scrollerOf, stateOf, stepOf, test } from '../../support/timeline';

async function expectFitsAndAccessible(page: Page) {
  await expectNoSidewaysScroll(page);
  expect(await scrollerOf(page).evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await expectAccessible(page);
}

test('a run reads as steps, events, states and a replay, in both languages', async ({
  page,
  floor,
  tenant,
  target,
  openBrowser,
}) => {
  target.on('/stock', ({ query }) => ({ sku: query.sku, on_hand: 9_000 }));
  const run = await openRun(floor.agent, 'rebalance', {
    goal: 'Rebalance <b>SKU-1042</b> before the weekend',
  });
  for (let n = 1; n <= 5; n++) await run.call(`read-${n}`, 'get_stock', { sku: `SKU-104${n}` });
  await run.call('too-many', 'move_stock', { quantity: 9_000 });
  const asked = await run.ask(
    'move',
    { sku: 'SKU-1042', quantity: 4_800 },
    { reason: 'A is overstocked.', evidence: ['read-2'] },
  );
  const manager = await tenant.api(floor.manager);
  await decide(manager, asked);
  await run.answer('move');
  await run.post('questions', { step_id: 'which', question: 'Which carrier should take it?' });
  await manager.post('/runs/rebalance/questions/which/answer', { answer: 'The night freight.' });
  const child = await openRun(floor.agent, 'book-carrier', { parent_run_id: 'rebalance' });
  await child.call('look', 'get_stock', {});
  await signIn(page, floor.manager, run.link);

  await test.step('the head has the goal as text, and the quota that it shares with its child', async () => {
    await expect(page.getByText('Rebalance <b>SKU-1042</b> before the weekend')).toBeVisible();
    await expect(page.getByText('8 of 40 (1 in related runs)')).toBeVisible();
    await expect(page.getByText('0 of 10,000')).toBeVisible();
    await page.getByRole('link', { name: 'book-carrier' }).click();
    await expect(stepOf(page, 'look')).toBeVisible();
    await page.getByRole('link', { name: 'rebalance' }).click();
  });

  await test.step('like steps are one line, and people stand in line with the calls', async () => {
    await expect(linesOf(page)).toHaveText([
      /get_stock.*5 like steps/,
      /Blocked.*breaks one of the tool’s constraints/,
      new RegExp(`Succeeded.*quantity: 4800.*Approved by ${floor.manager.email}`),
      /Which carrier should take it\?.*The night freight\./,
    ]);
    await screenshots(page, 'steps');
    await rowButton(linesOf(page).first()).focus();
    for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
    await expect(page).toHaveURL(/step=move/);
    await expect(stepOf(page, 'move')).toContainText('The gate checked everything again, and sent the call.');
    await expect(stepOf(page, 'move')).toContainText('A is overstocked.');
    await screenshots(page, 'step-open');
    await expectFitsAndAccessible(page);
    await page.getByRole('link', { name: 'read-2' }).click();
    await expect(stepOf(page, 'read-2')).toContainText('on_hand');
    await expect(rowButton(stepOf(page, 'read-2'))).toBeInViewport();
  });

  await test.step('filters are in the address', async () => {
    await page.getByLabel('Steps to show').selectOption('trouble');
    await expect(linesOf(page)).toHaveText([/Blocked/]);
    await page.getByLabel('Tool or step id').fill('get_');
    await expect(page).toHaveURL(/show=trouble&q=get_/);
    await page.reload();
    await expect(page.getByText('No step matches')).toBeVisible();
  });

  await test.step('the scrubber shows the run as it stood, and what each event changed', async () => {
    await page.goto(`${run.link}?event=14`);
    await expect(stateOf(page)).toContainText('The gate asked for one approval.');
    await expect(stateOf(page)).toContainText(/1 open step\s*Pending\s*move_stock/);
    await expect(stepOf(page, 'move')).toHaveAttribute('aria-current', 'true');
    await expect(rowButton(stepOf(page, 'move'))).toContainText('Pending');
    await expect(stepOf(page, 'move')).not.toContainText(/approved by/i);
    await expect(linesOf(page).last()).toContainText('Not yet');
    await button(page, 'Next event').click();
    await page.getByRole('slider').press('ArrowRight');
    await expect(stateOf(page)).toContainText('step.status pending → approved');
    await expect(page).toHaveURL(/event=16/);
    await screenshots(page, 'scrubber');
    await expectFitsAndAccessible(page);
    await page.getByRole('link', { name: /All events/ }).click();
    await expect(page.locator('[data-index] [aria-current]')).toContainText(
      'The call has the approvals that it needs.',
    );
    await screenshots(page, 'events');
    await page.getByRole('link', { name: 'Raw JSON' }).click();
    await expect(page.locator('[data-index] [aria-current]')).toContainText(
      '"event_type": "approval_granted"',
    );
    await screenshots(page, 'raw');
    await button(page, 'Close the state').click();
    await expect(stateOf(page)).toBeHidden();
    await page.goto(`${run.link}?event=999&step=absent`);
    await expect(stateOf(page)).toContainText('The run has no event 999.');
    await expect(page.getByText('The step “absent” was not found here.')).toBeVisible();
  });

  await test.step('a replay is identical, and reaches no target', async () => {
    const requests = target.requests.length;
    await page.goto(`${run.link}?view=replay`);
    await expect(page.getByText(/^Identical\. All \d+ decisions/)).toBeVisible();
    await expect(linesOf(page).filter({ hasText: 'Blocked' })).toContainText(
      'Recorded: Blocked (constraint_violated)Replayed: Blocked (constraint_violated)',
    );
    expect(target.requests).toHaveLength(requests);
    await screenshots(page, 'replay');
    await expectFitsAndAccessible(page);
  });

  await test.step('it fits a phone, in Chinese', async () => {
    const phone = await openBrowser({ locale: 'zh-CN', viewport: PHONE });
    await signIn(phone, floor.manager, `${run.link}?step=move&event=16`);
    await expect(stateOf(phone)).toContainText('事件 16 之后的状态');
    await expect(stepOf(phone, 'move')).toContainText('网关复核通过');
    await expect(rowButton(stepOf(phone, 'move'))).toBeInViewport();
    await screenshots(phone, 'chinese');
    await expectFitsAndAccessible(phone);
  });
});

test('a followed run stays at its end, until the reader scrolls back', async ({ page, floor }) => {
  const run = await openRun(floor.agent, 'live');
  await signIn(page, floor.manager, `${run.link}?show=all`);
  await expect(page.getByText('Each call appears here as the agent makes it.')).toBeVisible();
  await button(page, 'Follow live').click();
  for (let n = 1; n <= 35; n++) await run.call(`read-${n}`, 'get_stock', { n });
  await expect(stepOf(page, 'read-35')).toBeInViewport();
  await expect(stepOf(page, 'read-35')).toContainText('n: 35');

  await stepOf(page, 'read-30').hover();
  await page.mouse.wheel(0, -2_000);
  await expect(button(page, 'Follow live')).toHaveAttribute('aria-pressed', 'false');
  await run.call('one-more', 'get_stock', {});
  await expect(page.getByRole('link', { name: 'Steps 36' })).toBeVisible();
  await expect(stepOf(page, 'read-1')).toBeInViewport();
});
