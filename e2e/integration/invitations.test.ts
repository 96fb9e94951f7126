import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGate } from '@/e2e/support/gate';
import { acceptInvitation, inspectInvitation } from '@/lib/services/invitations/accept';
import { addUser } from '@/lib/services/people/add';
import { signIn } from '@/lib/services/sessions/sign-in';
import { switchTenant, tenantsOf } from '@/lib/services/sessions/switch-tenant';
import { setSsoRule } from '@/lib/services/sso/rules';
import { signInBySso } from '@/lib/services/sso/sign-in';

let node;
beforeAll(async () => void (node = await startGate()));
afterAll(() => node.close());

const password = 'a-new-password';
async function invitation(admin, email) {
  const { link } = (await admin.http.post('/invitations', { email, roles: ['approver'] })).body;
  return new URL(link).searchParams.get('token');
}

test('an invitation dies when it is replaced, withdrawn or used, or when its author is no longer an admin', async () => {
  const tenant = await node.tenant();
  const admin = await tenant.person('admin@example.com', ['admin', 'auditor']);
  const works = async (token) => (await inspectInvitation(node.gate, token)) !== undefined;
  const [replaced, used] = [
    await invitation(admin, 'a@example.com'),
    await invitation(admin, 'a@example.com'),
  ];
  const [withdrawn, orphaned] = [
    await invitation(admin, 'b@example.com'),
    await invitation(admin, 'c@example.com'),
  ];
  await admin.http.delete('/invitations/b@example.com');
  const races = await Promise.allSettled(
    [1, 2].map(() => acceptInvitation(node.gate, { token: used, password })),
  );
  expect(races.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(await Promise.all([replaced, used, withdrawn, orphaned].map(works))).toEqual([
    false,
    false,
    false,
    true,
  ]);
  await tenant.person('admin@example.com', ['auditor']);
  expect(await works(orphaned)).toBe(false);
  expect((await admin.http.post('/verify')).body.faults).toEqual([]);
});

test('an admin who invites another tenant’s member cannot take their account with the link', async () => {
  await (await node.tenant()).person('theirs@example.com', ['admin']);
  const admin = await (await node.tenant()).person('admin@example.com', ['admin']);
  const token = await invitation(admin, 'theirs@example.com');
  await expect(acceptInvitation(node.gate, { token, password })).rejects.toMatchObject({ code: 'forbidden' });
  expect(await signIn(node.gate, { email: 'theirs@example.com', password })).toBeUndefined();
});

test('a password that one tenant’s admin set does not open what single sign-on gave in another', async () => {
  const [ours, theirs] = [await node.tenant(), await node.tenant()];
  const email = 'both@example.com';
  await addUser(node.gate, ours.operator, { email, roles: ['auditor'], password });
  await setSsoRule(node.gate, theirs.operator, { provider_group: 'staff', roles: ['admin'] });
  const sso = { issuer: 'https://id.example.com', groupsClaim: 'groups' };
  const { secret } = await signInBySso(node.gate, sso, {
    sub: '1',
    email,
    email_verified: true,
    groups: ['staff'],
  });
  expect(await tenantsOf(node.gate, secret)).toEqual([ours.id, theirs.id].sort());
  expect(await signIn(node.gate, { email, password, tenant: theirs.id })).toBeUndefined();
  const session = await signIn(node.gate, { email, password });
  await expect(switchTenant(node.gate, session, theirs.id)).rejects.toMatchObject({ code: 'forbidden' });
});
