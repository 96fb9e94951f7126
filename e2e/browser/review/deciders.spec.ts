import { expect, screenshots, signIn, test } from '../../support/browser';
import { startSlack } from '../../support/chat/slack';
import { dialog, field, look, press, visit } from '../../support/pages';
import { ask } from '../../support/review';
import { cardOf } from '../../support/review-desk';

const shop = ({ url, host }) => ({
  tools: [
    {
      tool: 'pay',
      risk_level: 'high',
      reversible: 'partial',
      side_effects: ['Pays {{params.amount}}.'],
      approval_policy: { groups: ['dba'], escalate: [{ after_minutes: 10, groups: ['oncall'] }] },
      executor: { kind: 'http', method: 'POST', url: `${url}/pay` },
    },
  ],
  contexts: [{ name: 'shop', environment: 'prod', allowed_tools: ['*'], network_egress: { allow: [host] } }],
});

test('a stand-in talks a request over with a colleague and its agent, and decides it for the person away', async ({
  page,
  tenant,
  target,
  openBrowser,
}) => {
  await tenant.apply(shop(target));
  const [dana, sam] = [
    await tenant.person('dana', ['approver'], ['dba']),
    await tenant.person('sam', ['approver']),
  ];
  const { http: agent } = await tenant.agent('shop');
  const asked = await ask(agent, 'pay', { amount: 70 });
  const away = await openBrowser();
  await signIn(away, dana, '/account');
  await press(away, 'Set time away');
  await field(away, 'Until').fill(new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 16));
  await field(away, 'Stand-in').selectOption(sam.email);
  await look(away, 'away-dialog');
  await press(dialog(away), 'Save');
  await expect(away.getByRole('list', { name: 'Away' })).toContainText(`Stand-in: ${sam.email}`);
  await visit(away, asked.link);
  await press(away, 'I am looking at this');

  await signIn(page, sam, asked.link);
  await expect(cardOf(page)).toContainText(`You stand in for ${dana.email}`);
  await expect(cardOf(page)).toContainText(`${dana.email} is looking at this`);
  await expect(cardOf(page)).not.toContainText('Allow the like');
  await field(page, 'Your comment').fill('Is this the usual amount, @da');
  await press(page, `@${dana.email}`);
  await press(page, 'Comment');
  await expect(cardOf(away)).toContainText(`Is this the usual amount, @${dana.email}`);

  await press(page, 'Ask');
  await press(dialog(page), 'Why is this call needed?');
  await screenshots(page, 'ask-dialog');
  await press(dialog(page), 'Send the question');
  const call = `/runs/${asked.run_id}/calls/${asked.step_id}`;
  const { question } = (await agent.get(`${call}?wait=30&questions=true`)).body;
  await agent.post(`${call}/reply`, { question_id: question.question_id, text: 'Invoice 7 is due today.' });
  await press(page, `The agent has answered ${sam.email}.`);
  await expect(page.getByText('Invoice 7 is due today.')).toBeInViewport();
  await look(page, 'discussion');

  await press(page, 'Approve');
  await expect(cardOf(page)).toContainText(`Approved by ${sam.email} (standing in for ${dana.email})`);
  await expect(cardOf(page)).toContainText('It ran.');
});

test('an admin adds a Slack app, and an approver links their account and decides there', async ({
  page,
  tenant,
  target,
}) => {
  const slack = await startSlack(Date.now);
  await tenant.apply(shop(target));
  await signIn(page, await tenant.person('dana', ['admin', 'approver'], ['dba']), '/notifications');
  const { url, app, secret, chat } = slack.channel();
  await press(page, 'Add a channel');
  await field(page, 'Service').selectOption('Slack app');
  for (const [name, value] of Object.entries({ name: 'team', url, app, secret, chat }))
    await dialog(page).locator(`input[name=${name}]`).fill(value);
  await page.getByLabel('Linked approvers may approve').check();
  await look(page, 'chat-channel');
  await press(dialog(page), 'Save');
  await expect.poll(() => slack.service.sockets.size).toBe(1);
  await press(page, 'Send a test');
  await expect(page.getByText('Connected', { exact: true })).toBeVisible();
  await screenshots(page, 'chat-channels');

  await visit(page, '/account');
  await press(page, 'Link');
  await press(dialog(page), 'Get a code');
  await slack.write('U_DANA', await dialog(page).locator('code').innerText());
  await expect.poll(() => slack.told).toEqual([expect.stringContaining('is now linked')]);
  await press(dialog(page), 'Done');
  await expect(page.getByText('Linked to U_DANA')).toBeVisible();
  await look(page, 'chat-account');

  await ask((await tenant.agent('shop')).http, 'pay', { amount: 70 });
  await expect.poll(() => slack.messages.at(-1).buttons).toHaveLength(2);
  await slack.press('U_DANA', slack.messages.at(-1))();
  await expect.poll(() => target.effects).toHaveLength(1);
  slack.service.close();
});
