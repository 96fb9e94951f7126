import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  DESKTOP,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  hydrated,
  PHONE,
  screenshots,
  signIn,
  test,
} from '../../support/browser';
import { ask } from '../../support/review';
import { button } from '../../support/review-desk';

test('a passkey is added, confirmed, signs in and signs a vote, which verifies offline', async ({
  page,
  server,
  tenant,
  target,
}) => {
  const executor = { kind: 'http', method: 'POST', url: `${target.url}/pay` };
  await tenant.apply({
    tools: [{ tool: 'pay', risk_level: 'high', approval_policy: { passkey: true }, executor }],
    contexts: [{ name: 'desk', allowed_tools: ['*'], network_egress: { allow: [target.host] } }],
  });
  const [ada, { http: agent }] = await Promise.all([
    tenant.person('ada', ['approver', 'admin']),
    tenant.agent('desk'),
  ]);
  const asked = await ask(agent, 'pay', { amount: 500 });
  const site = server.url.replace('127.0.0.1', 'localhost');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('WebAuthn.enable');
  const { authenticatorId } = await devtools.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });

  await signIn(page, ada, asked.link);
  await expect(button(page, 'Sign and approve')).toHaveAccessibleDescription(/no confirmed passkey/);
  await expect(button(page, 'Allow the like…')).toHaveCount(0);
  await screenshots(page, 'passkey-none');
  await page.getByRole('link', { name: 'Your passkeys' }).click();
  await expect(button(page, 'Add a passkey')).toHaveAccessibleDescription(`Passkeys work only at ${site}.`);
  await expect(page.getByRole('link', { name: 'Open this page there' })).toHaveAttribute(
    'href',
    `${site}/account`,
  );

  await signIn(page, ada, `${site}/account`);
  await button(page, 'Add a passkey').click();
  await page.getByRole('dialog').getByLabel('Name').fill('Work phone');
  await button(page, 'Continue').click();
  await expect(page.getByRole('list', { name: 'Passkeys' })).toContainText('Waits to be confirmed');
  const change = await page.getByRole('status').locator('code').innerText();
  await expectAccessible(page);
  await screenshots(page, 'passkey-account');
  await page.goto(`${site}/changes/${change}`);
  await expect(page.getByRole('button', { name: /^Confirm/ })).toHaveAccessibleDescription(
    /no confirmed passkey/,
  );
  await screenshots(page, 'passkey-change');
  await tenant.cli(['change', 'confirm', change]);

  await page.context().clearCookies();
  await page.goto(site + asked.link);
  await hydrated(page);
  await screenshots(page, 'passkey-sign-in');
  await button(page, 'Use a passkey').click();
  await page.waitForURL(site + asked.link);
  await hydrated(page);
  await button(page, 'Edit').click();
  await page.getByRole('textbox', { name: /amount/i }).fill('50');
  await button(page, 'Save, then sign').click();
  await page.waitForURL((url) => url.pathname !== asked.link);

  await devtools.send('WebAuthn.setUserVerified', { authenticatorId, isUserVerified: false });
  await button(page, 'Sign and approve').click();
  await expect(page.getByText('No passkey answered')).toBeVisible();
  await screenshots(page, 'passkey-card');
  await page.setViewportSize(PHONE);
  await expect(button(page, 'Reject')).toBeInViewport({ ratio: 1 });
  await page.setViewportSize(DESKTOP);
  expect(target.effects).toEqual([]);
  await devtools.send('WebAuthn.setUserVerified', { authenticatorId, isUserVerified: true });
  await button(page, 'Sign and approve').click();
  await expect(page.getByText('with a passkey')).toBeVisible();
  expect(await asked.answer()).toMatchObject({ status: 'succeeded' });
  expect(target.effects.map(({ body }) => body)).toEqual([{ amount: 50 }]);
  await expectNoSidewaysScroll(page);

  const folder = mkdtempSync(join(tmpdir(), 'trisluice-passkey-'));
  const [bundle, key] = [join(folder, 'run.json'), join(folder, 'gate.pub')];
  const api = await tenant.api(ada);
  writeFileSync(bundle, JSON.stringify((await api.get(`/runs/${asked.run_id}/bundle`)).body));
  writeFileSync(key, (await api.get('/seal-keys')).body.items.at(-1).public_key);
  const said = await tenant.cli(['verify', bundle, '--public-key', key, '--signed', 'pay']);
  rmSync(folder, { recursive: true });
  expect(said).toContain(
    `${ada.email} approved pay, signed with passkey ${change.slice(4)}, which the operator confirmed.`,
  );
});
