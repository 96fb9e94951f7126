import { expect, expectNoSidewaysScroll, PHONE, screenshots, signIn } from '../../support/browser';
import { dialog, look, press, visit } from '../../support/pages';
import { decide } from '../../support/review';
import { openRun, test } from '../../support/timeline';

/** Two turns of a scripted model, with a write between them that a person decides. */
async function converse({ agent }, manager, run_id, quantity, decision) {
  const run = await openRun(agent, run_id, { goal: 'Rebalance SKU-1042' });
  const turn = (step_id, system, messages, message) =>
    run.post('records', {
      ...{ step_id, type: 'model', name: 'scripted', input_tokens: 120, output_tokens: 8 },
      input: { messages: [{ role: 'system', content: system }, ...messages] },
      output: { status: 200, json: { choices: [{ message }] } },
    });
  const call = (id, name, params) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(params) },
  });
  const asked = { role: 'user', content: 'Move <b>48</b> of SKU-1042.' };
  const answer = {
    role: 'assistant',
    reasoning_content: 'A has plenty.',
    tool_calls: [call('c1', 'calculate', { sum: '48' }), call('c2', 'move_stock', { quantity })],
  };
  await turn('m1', 'You keep the stock.', [asked], answer);
  await decide(manager, await run.ask('move', { quantity }), decision);
  await run.answer('move');
  const results = ['c1', 'c2'].map((tool_call_id) => ({
    role: 'tool',
    tool_call_id,
    content: `told of ${tool_call_id}`,
  }));
  await turn('m2', 'You keep the stock.\nBe brief.', [asked, answer, ...results], {
    content: `That is all of ${run_id}.`,
  });
  await run.post('finish', { status: 'completed' });
}

test('a run reads as its conversation, and a bad one is compared with a good one', async ({
  page,
  floor,
  tenant,
  openBrowser,
}) => {
  const manager = await tenant.api(floor.manager);
  await converse(floor, manager, 'good', 48, { kind: 'approve' });
  await converse(floor, manager, 'bad', 4800, { kind: 'reject', reason: 'Far too many.' });
  await manager.post('/runs/good/rating', { verdict: 'good' });
  await signIn(page, floor.manager, '/runs/bad');

  await expect(page.getByRole('list', { name: 'Conversation' }).getByRole('listitem')).toHaveText([
    /System prompt.*Move <b>48<\/b> of SKU-1042\..*A has plenty\..*120 tokens in, 8 out/,
    /calculate.*No verdict.*told of c1/,
    /move_stock.*Rejected.*quantity: 4800.*Far too many\./,
    /^Set-upThe system prompt changedModelThat is all of bad\./,
  ]);
  await press(page, 'The system prompt changed');
  await expect(page.locator('[data-op=added]')).toContainText('Be brief.');
  await page
    .getByRole('button', { name: /Raw JSON/ })
    .last()
    .click();
  await expect(page.getByText('choices', { exact: true })).toBeVisible();
  await look(page, 'conversation');

  await press(page, 'Rate…');
  await dialog(page).getByLabel('Note').fill('It moved a hundred times too many.');
  await press(dialog(page), 'Mark as bad');
  await expect(dialog(page)).toHaveCount(0);
  await expect(page.getByText('It moved a hundred times too many.')).toBeVisible();
  await page.getByRole('link', { name: 'Compare with a good run' }).click();
  await page.getByLabel('Another run’s id').fill('none');
  await press(page, 'Compare');
  await expect(page.getByText('There is no run with this id')).toBeVisible();
  await screenshots(page, 'compare-choose');
  await page.getByRole('link', { name: /Rebalance SKU-1042/ }).click();
  const first = page.getByRole('region', { name: 'Where they part' });
  await expect(first.locator('[data-op=removed]').first()).toContainText('quantity: 4800');
  await expect(first.locator('[data-op=added]').first()).toHaveText(/quantity: 48$/);
  await look(page, 'compare');
  await page.setViewportSize(PHONE);
  await expectNoSidewaysScroll(page);

  if (!process.env.TEST_SCREENSHOTS) return;
  const chinese = await openBrowser({ locale: 'zh-CN', storageState: await page.context().storageState() });
  for (const [name, link] of [
    ['compare-zh', page.url()],
    ['conversation-zh', '/runs/bad'],
  ]) {
    await visit(chinese, link);
    await expect(chinese.getByText('move_stock').first()).toBeVisible();
    await screenshots(chinese, name);
  }
});

test('a run is found by a value, shows its cost, and has a turn asked again', async ({
  page,
  floor,
  tenant,
  target,
  openBrowser,
}) => {
  const call = { function: { name: 'move_stock', arguments: '{"quantity": 48000}' } };
  target.on('/chat/completions', ({ body }) => ({
    choices: [{ message: { content: `I was told: ${body.messages[0].content}`, tool_calls: [call] } }],
    usage: { prompt_tokens: 130, completion_tokens: 9, prompt_tokens_details: { cached_tokens: 100 } },
  }));
  const { http: agent } = await tenant.agent('priced', 'priced_bot');
  await converse({ agent }, await tenant.api(floor.manager), 'costly', 4812, {
    kind: 'reject',
    reason: 'Too many.',
  });
  await signIn(page, floor.manager, '/runs?q=481');
  await expect(page.getByRole('list', { name: 'Runs' })).toContainText('$0.00096');
  await screenshots(page, 'runs-found');
  await page.getByRole('link', { name: /priced_bot/ }).click();
  await expect(page.getByText('$0.00096 of $0.50')).toBeVisible();
  await expect(page.getByText('$0.00048')).toHaveCount(2);
  await screenshots(page, 'conversation-cost');

  await page.getByRole('button', { name: 'Ask again' }).first().click();
  await expect(dialog(page).getByLabel('System prompt')).toHaveValue('You keep the stock.');
  await dialog(page).getByLabel('System prompt').fill('Move a lot.');
  await dialog(page).getByRole('button', { name: 'Ask', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Recorded answer' })).toContainText(
    /move_stock.*approv.*4812/,
  );
  await expect(page.getByRole('region', { name: 'New answer' })).toContainText(
    /100 cached.*I was told: Move a lot.*Block.*48000/,
  );
  await look(page, 'ask-again');
  expect(target.effects.map(({ path }) => path)).toEqual(['/chat/completions']);

  if (!process.env.TEST_SCREENSHOTS) return;
  const chinese = await openBrowser({ locale: 'zh-CN', storageState: await page.context().storageState() });
  for (const link of ['/runs/costly', '/audit?q=481', '/dashboard', '/contexts/priced']) {
    await visit(chinese, link);
    await screenshots(chinese, `cost-zh-${link.split(/\W/)[1]}`);
  }
});
