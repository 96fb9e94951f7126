import { expect, expectAccessible, screenshots, signIn } from '../../support/browser';
import { ask, decide, settled, TRANSFER } from '../../support/review';
import { button, cardOf, rowsOf, test } from '../../support/review-desk';

test('an edit runs in place of the request, the agent is told, and asking again is flagged', async ({
  page,
  desk,
}) => {
  const asked = await desk.transfer({ quantity: 5_000 });
  await signIn(page, desk.approver, asked.link);
  await button(page, 'Edit').click();
  await page.getByLabel('Quantity').fill('500');
  await expect(cardOf(page)).toContainText('Reserves 500 of');
  await button(page, 'Save and approve').click();

  // The original needed two people, and an edit never lowers that.
  await expect(cardOf(page)).toContainText('Compared with the previous revision');
  await expect(cardOf(page)).toContainText('It needs one more person.');
  await expect(cardOf(page)).toContainText('The request that it replaces needed 2 approvers');
  const colleague = await desk.colleague();
  await decide(colleague, (await colleague.get('/approvals?status=pending')).body.items[0]);
  expect(await asked.answer()).toMatchObject({
    status: 'succeeded',
    params: TRANSFER,
    edited: { by: desk.approver.email, changes: [{ path: 'quantity', from: 5_000, to: 500 }] },
  });
  expect(desk.sent()).toEqual([TRANSFER]);

  await page.goto((await desk.transfer({ quantity: 5_000 })).link);
  await expect(cardOf(page)).toContainText(`This was overridden before: ${desk.approver.email}`);
  await expect(cardOf(page)).toContainText('quantity: 5000 → 500');
});

test('an edit that earns a warning takes a second step, also when its twin ran after the last keystroke', async ({
  page,
  desk,
}) => {
  const asked = await ask(desk.agent, 'update_record', { refund: 3 });
  await signIn(page, desk.approver, asked.link);
  await button(page, 'Edit').click();
  const [refund, dialog] = [page.getByLabel('refund', { exact: true }), page.getByRole('dialog')];
  await refund.fill('30000');
  await expect(cardOf(page)).toContainText('Policy allows this.');
  await screenshots(page, 'edit-warned');
  await button(page, 'Save and approve').click();
  await expect(dialog).toContainText('refund is 10,000 times what the agent asked for.');
  await screenshots(page, 'edit-second-look');
  await button(dialog, 'Cancel').click();

  await refund.fill('4');
  await expect(cardOf(page)).not.toContainText('times what the agent');
  await settled(desk.agent, await desk.colleague(), 'update_record', { refund: 4 });
  await button(page, 'Save and approve').click();
  await expect(dialog).toContainText('An identical call has already run.');
  expect(desk.sent()).toEqual([{ refund: 4 }]);
  await button(dialog, 'Save and approve anyway').click();
  await expect.poll(desk.sent).toEqual([{ refund: 4 }, { refund: 4 }]);
});

test('policy’s verdict shows at the field as one types, and what was typed stays', async ({ page, desk }) => {
  await signIn(page, desk.approver, (await desk.transfer()).link);
  await button(page, 'Edit').click();
  const [quantity, save] = [page.getByLabel('Quantity'), button(page, 'Save and approve')];
  await expect(save).toBeDisabled();

  for (const [typed, complaint] of [
    ['5001', /5000/],
    ['1.5', /integer|whole/],
    ['lots', /plain number/],
    ['9007199254740993', /cannot be held exactly/],
  ] as const) {
    await quantity.fill(typed);
    await expect(quantity).toHaveAccessibleDescription(complaint);
    await expect(quantity).toHaveAttribute('aria-invalid', 'true');
    await expect(quantity).toHaveValue(typed);
    await expect(save).toBeDisabled();
    if (typed === '5001') await screenshots(page, 'edit-blocked');
  }
  await expectAccessible(page);

  await quantity.fill('2500');
  await expect(cardOf(page)).toContainText(
    'After you, it needs one more person. Large transfers need two people.',
  );
  await screenshots(page, 'edit');

  await button(page, 'Edit as JSON').click();
  const json = page.getByLabel('Parameters as JSON');
  expect(JSON.parse(await json.inputValue())).toEqual({ ...TRANSFER, quantity: 2_500 });
  await json.fill(JSON.stringify({ ...TRANSFER, tool: 'drop_table' }));
  await expect(json).toHaveAccessibleDescription(/tool/);
  await expect(save).toBeDisabled();

  await json.fill(JSON.stringify({ ...TRANSFER, quantity: 2_500 }));
  await save.click();
  await expect(cardOf(page)).toContainText('1 of 2 approvals');
  expect(desk.sent()).toEqual([]);
});

test('an edit of one field leaves every other value and type as it was', async ({ page, desk, target }) => {
  const params = JSON.parse(
    '{"count":3,"rate":0.1,"live":false,"owner":null,"zip":"007","raw":"a\\u0000b\\r\\n","__proto__":{"x":1},"deep":{"tags":[1,"2"],"limit":1e-7}}',
  );
  const asked = await ask(desk.agent, 'update_record', params);
  await signIn(page, desk.approver, asked.link);
  await expect(cardOf(page)).toContainText('aU+0000bU+000D');
  await button(page, 'Edit').click();
  await page.getByLabel('count', { exact: true }).fill('4');
  await page.getByLabel('Note to the agent').fill('one\0more');
  await button(page, 'Save and approve').click();
  await expect(page.getByRole('dialog')).toContainText('raw holds an invisible character, U+0000.');
  await button(page, 'Save and approve anyway').click();

  expect((await asked.answer()).edited.reason).toBe('one\0more');
  expect(target.effects.map(({ text }) => Object.entries(JSON.parse(text)).sort())).toStrictEqual([
    Object.entries({ ...params, count: 4 }).sort(),
  ]);
  await expect(cardOf(page)).toContainText('oneU+0000more');
});

test('a half-typed edit outlasts new requests, a look at another card, and the request’s closing', async ({
  page,
  desk,
}) => {
  const asked = await desk.transfer();
  await signIn(page, desk.approver, '/inbox');
  await button(page, 'Edit').click();
  await page.getByLabel('Quantity').fill('12');

  await desk.transfer({ sku: 'SKU-2' });
  await expect(rowsOf(page)).toHaveCount(2);
  await expect(page.getByLabel('Quantity')).toBeFocused();
  await rowsOf(page).nth(1).click();
  await expect(cardOf(page)).toContainText('SKU-2');
  await rowsOf(page).nth(0).click();
  await expect(page.getByLabel('Quantity')).toHaveValue('12');

  await decide(await desk.colleague(), asked, { kind: 'reject' });
  await expect(cardOf(page)).toContainText('Rejected by colleague@');
  await expect(page.getByLabel('Quantity')).toHaveValue('12');
  await expect(button(page, 'Save and approve')).toBeDisabled();
});
