import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startGate } from '@/e2e/support/gate';
import { httpAs } from '@/e2e/support/http';
import { spawnCli } from '@/e2e/support/server';
import { authenticateAgent } from '@/lib/auth/authenticate';
import { acceptInvitation } from '@/lib/services/people/accept-invitation';
import { addUser, removeUser } from '@/lib/services/people/add-user';
import { changePassword } from '@/lib/services/people/change-password';
import { resolveSession, revokeSessions, signingSecret, tenantsOf } from '@/lib/services/people/sessions';
import { SESSION_SECONDS, signIn, signOut } from '@/lib/services/people/sign-in';

const CONFIG = { contexts: [{ name: 'prod' }] };
const password = 'a long enough password';

let node, other;
beforeAll(async () => {
  node = await startGate();
  other = await node.anotherNode();
});
afterAll(() => node.close());

const refusal = ({ status, body }) => [status, body.code];

async function withAdmin() {
  const tenant = await node.tenant(CONFIG);
  return { ...tenant, admin: await tenant.person('admin@example.com', ['admin']) };
}

describe('keys and tokens', () => {
  test('a missing or unknown secret is 401, and a valid one of the other kind is 403', async () => {
    const { admin, agent } = await withAdmin();
    const { http, key } = await agent('prod');
    for (const secret of [undefined, 'nonsense', `${key}x`, `${admin.token}x`]) {
      for (const path of ['/tools', '/users']) {
        expect(refusal(await httpAs(node.url, secret).get(path))).toEqual([401, 'unauthenticated']);
      }
    }
    expect(refusal(await http.get('/users'))).toEqual([403, 'wrong_token_kind']);
    expect(refusal(await admin.http.get('/tools'))).toEqual([403, 'wrong_token_kind']);
    expect(refusal(await httpAs(node.url, node.operatorToken).get('/tools'))).toEqual([
      403,
      'wrong_token_kind',
    ]);
  });

  test('a revoked key, a revoked token and a lost role hold from the next request, on another node', async () => {
    const { admin, agent, person } = await withAdmin();
    const { key, who } = await agent('prod');
    const auditor = await person('auditor@example.com', ['approver', 'auditor']);
    const [asAgent, asAuditor] = [httpAs(other.url, key), httpAs(other.url, auditor.token)];
    expect((await asAgent.post('/runs', { run_id: 'r' })).status).toBe(200);
    expect((await asAuditor.get('/keys')).status).toBe(200);

    await admin.http.delete(`/keys/${who.keyId}`);
    expect((await asAgent.post('/runs/r/calls', { step_id: 's', tool: 'any' })).status).toBe(401);
    expect((await asAgent.get('/tools')).status).toBe(401);
    await admin.http.post('/users', { email: 'auditor@example.com', roles: ['approver'] });
    expect(refusal(await asAuditor.get('/keys'))).toEqual([403, 'forbidden']);
    await admin.http.delete(`/tokens/${auditor.tokenId}`);
    expect((await asAuditor.get('/approvals')).status).toBe(401);
  });

  test('a key that a node has seen is known there without the database', async () => {
    const { key, who } = await (await node.tenant(CONFIG)).agent('prod');
    await authenticateAgent(node.gate, key);
    const offline = { db: undefined, authorities: { cached: (id) => node.gate.authorities.cached(id) } };
    expect(await authenticateAgent(offline, key, { cached: true })).toEqual(who);
  });

  test('no secret is stored or listed, and each change is an event', async () => {
    const { id, admin, agent } = await withAdmin();
    const email = `${id}@example.com`;
    const { waiting } = (await admin.http.post('/users', { email, roles: ['approver'], password })).body;
    await admin.http.post(`/changes/${waiting.change_id}/confirm`);
    await admin.http.post('/users', { email, roles: ['approver'] });
    const { key, who } = await agent('prod', 'bot', email);
    const session = await signIn(node.gate, { email, password });
    await admin.http.delete(`/keys/${who.keyId}`);
    await admin.http.delete(`/keys/${who.keyId}`);

    const { prisma } = node.gate.db;
    const events = await prisma.event.findMany({ where: { tenant_id: id }, orderBy: { seq: 'asc' } });
    expect(events.map(({ body }) => JSON.parse(body).event_type).slice(2)).toEqual([
      'member_set',
      'token_created',
      'change_proposed',
      'change_confirmed',
      'member_set',
      'password_set',
      'key_created',
      'key_revoked',
    ]);
    const keys = (await admin.http.get('/keys')).body;
    expect(keys.items).toMatchObject([{ agent: 'bot', owner: email, revoked_at: expect.any(String) }]);
    const tables = [
      prisma.user,
      prisma.membership,
      prisma.configChange,
      prisma.session,
      prisma.agentKey,
      prisma.personToken,
    ];
    const everything = JSON.stringify([
      events,
      keys,
      await Promise.all(tables.map((table) => table.findMany())),
    ]);
    for (const secret of [key, admin.token, session, password]) expect(everything).not.toContain(secret);
  });

  test('the last admin cannot leave', async () => {
    const { admin, person } = await withAdmin();
    const leave = () => admin.http.delete('/users/admin@example.com');
    expect(refusal(await leave())).toEqual([409, 'wrong_state']);
    await person('second@example.com', ['admin']);
    expect((await leave()).status).toBe(200);
  });

  test('only admins change things, and only in their own tenant', async () => {
    const [home, foreign] = [await withAdmin(), await withAdmin()];
    const { who } = await home.agent('prod');
    const reader = await home.person('reader@example.com', ['approver', 'auditor']);
    const removals = [
      `/keys/${who.keyId}`,
      `/tokens/${home.admin.tokenId}`,
      '/users/reader@example.com',
      '/users/reader@example.com/sessions',
    ];
    for (const path of removals) {
      expect((await reader.http.delete(path)).status).toBe(403);
      expect((await foreign.admin.http.delete(path)).status).toBe(404);
    }
    for (const path of ['/users', '/keys', '/config'])
      expect((await reader.http.post(path)).status).toBe(403);
    expect((await foreign.admin.http.get('/keys')).body.items).toEqual([]);
    expect((await foreign.admin.http.get('/tenants')).status).toBe(403);
    expect((await foreign.admin.http.post('/config', { text: `tenant: ${home.id}` })).status).toBe(403);
    expect(
      (await httpAs(node.url, foreign.admin.token, { 'trisluice-tenant': home.id }).get('/keys')).status,
    ).toBe(403);
  });

  test('bad input is refused by name', async () => {
    const { http } = (await withAdmin()).admin;
    const user = { email: 'new@example.com', roles: ['admin'] };
    const cases = [
      ['/users', { ...user, email: 'a\0@example.com' }, 'email'],
      ['/users', { ...user, roles: ['root'] }, 'roles.0'],
      ['/users', { ...user, roles: [] }, 'roles'],
      ['/users', { ...user, groups: ['a\0'] }, 'groups.0'],
      ['/users', { ...user, password: 'short' }, 'at least 10'],
      ['/keys', { context: 'prod', agent: 'two words' }, 'agent'],
      ['/keys', { context: 'staging', agent: 'bot' }, 'The contexts are: prod'],
      ['/keys', { context: 'prod', agent: 'bot', owner: 'nobody@example.com' }, 'not a user'],
      ['/tokens', { email: 'nobody' }, 'must be an email address'],
    ];
    for (const [path, body, words] of cases)
      expect((await http.post(path, body)).body.detail).toContain(words);
    expect((await http.get('/users?cursor=%00')).status).toBe(400);
    expect((await http.delete('/keys/%00')).status).toBe(400);
  });

  test('a list comes in pages', async () => {
    const { admin, person } = await withAdmin();
    await person('zed@example.com', ['auditor']);
    await admin.http.post('/users', { email: ' Bee@Example.com ', roles: ['auditor'] });
    const first = (await admin.http.get('/users?limit=2')).body;
    const second = (await admin.http.get(`/users?limit=2&cursor=${first.next_cursor}`)).body;
    expect([...first.items, ...second.items].map(({ email }) => email)).toEqual([
      'admin@example.com',
      'bee@example.com',
      'zed@example.com',
    ]);
    expect(second.next_cursor).toBeNull();
  });
});

describe('saving a member or a rule', () => {
  const email = 'ann@example.com';

  test('an older page gives back no role, membership or rule that was removed', async () => {
    const { admin, person } = await withAdmin();
    await person(email, ['approver', 'auditor']);
    await admin.http.post('/sso-rules', { provider_group: 'staff', roles: ['auditor'] });
    const seen = { roles: ['approver', 'auditor'], groups: [] };
    const save = () => admin.http.post('/users', { email, ...seen, seen });
    await admin.http.post('/users', { email, roles: ['approver'], seen });
    expect((await save()).body.detail).toContain('now holds approver,');
    await admin.http.delete(`/users/${email}`);
    expect((await save()).body.detail).toContain('has been removed');

    const rule = { provider_group: 'staff', roles: ['auditor'] };
    expect(refusal(await admin.http.post('/sso-rules', { ...rule, seen: null }))).toEqual([
      409,
      'already_exists',
    ]);
    await admin.http.delete('/sso-rules/staff');
    expect((await admin.http.post('/sso-rules', { ...rule, seen: { roles: ['auditor'] } })).status).toBe(409);
    const listed = async (path) => (await admin.http.get(path)).body.items;
    expect([await listed('/sso-rules'), await listed('/changes')]).toEqual([[], []]);
    expect(await listed('/users')).toHaveLength(1);
  });

  test('"user add" says what it took away, and when it has to wait', async () => {
    const { admin, person } = await withAdmin();
    await person(email, ['approver', 'auditor'], ['finance']);
    const add = (roles) =>
      spawnCli(['user', 'add', email, '--role', roles], {
        env: { TRISLUICE_URL: node.url, TRISLUICE_TOKEN: admin.token },
      }).ended;
    expect(await add('auditor')).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('This took away the role approver, the group finance.'),
    });
    expect((await add('approver')).stderr).toMatch(/Not yet in force.*\nIt will take away the role auditor/);
  });
});

describe('sessions', () => {
  async function account() {
    const tenant = await withAdmin();
    const email = `${tenant.id}@example.com`;
    const set = (change, who = tenant.operator) =>
      addUser(node.gate, who, { email, roles: ['approver'], ...change });
    await set({ password });
    return {
      ...tenant,
      email,
      set,
      enter: (given, gate = node.gate) => signIn(gate, { email, password, ...given }),
    };
  }

  test('a session follows its user’s roles on every node, until sign-out', async () => {
    const { email, set, enter } = await account();
    const secret = await enter({ email: ` ${email.toUpperCase()}` });
    expect(await resolveSession(other.gate, secret)).toMatchObject({ email, roles: ['approver'] });
    await set({ roles: ['auditor'], groups: ['finance'] });
    expect(await resolveSession(other.gate, secret)).toMatchObject({
      roles: ['auditor'],
      groups: ['finance'],
    });
    await signOut(node.gate, secret);
    expect(await resolveSession(other.gate, secret)).toBeUndefined();
  });

  test('a wrong password, an unknown user and malformed input get the same refusal', async () => {
    const { enter } = await account();
    for (const given of [
      { password: 'wrong' },
      { email: 'nobody@example.com' },
      { email: '\0' },
      { password: 7 },
    ]) {
      expect(await enter(given)).toBeUndefined();
    }
  });

  test('a session ends with a new password, with a forced sign-out, and with age', async () => {
    const { email, admin, set, enter } = await account();
    const later = await node.anotherNode({ dueWork: false });
    later.gate.clock.shift(SESSION_SECONDS * 1000 + 60_000);
    const first = await enter();
    expect(await resolveSession(later.gate, first)).toBeUndefined();
    await set({ password });
    expect(await resolveSession(node.gate, first)).toBeUndefined();
    const second = await enter();
    expect(await revokeSessions(node.gate, admin.who, { email })).toEqual({ email, ended: 1 });
    expect(await resolveSession(node.gate, second)).toBeUndefined();
  });

  test('ten wrong guesses close an account for five minutes', async () => {
    const { enter } = await account();
    await Promise.all(Array.from({ length: 10 }, () => enter({ password: 'wrong' })));
    expect(await enter()).toBeUndefined();
    const later = await node.anotherNode({ dueWork: false });
    later.gate.clock.shift(6 * 60_000);
    expect(await enter({}, later.gate)).toMatch(/^tsl_ses_/);
  });

  test('only the operator’s password opens every tenant of an account', async () => {
    const { id, set, enter } = await account();
    const second = await withAdmin();
    const taken = { password: 'chosen by another admin' };
    const { waiting } = await set(taken, second.admin.who);
    await second.admin.http.post(`/changes/${waiting.change_id}/confirm`);
    expect(await enter({ ...taken, tenant: id })).toBeUndefined();
    expect(await resolveSession(node.gate, await enter())).toMatchObject({ tenantId: id });
    await set(taken, second.operator);
    for (const tenantId of [id, second.id]) {
      expect(await resolveSession(node.gate, await enter({ ...taken, tenant: tenantId }))).toMatchObject({
        tenantId,
      });
    }
  });

  test.each(['a password', 'an invitation'])(
    'what an admin knows through %s opens no other tenant',
    async (way) => {
      const [home, foreign] = [await withAdmin(), await withAdmin()];
      const member = { email: `${home.id}@example.com`, roles: ['approver'] };
      const { email } = member;
      const { body } = await (way === 'a password'
        ? home.admin.http.post('/users', { ...member, password })
        : home.admin.http.post('/invitations', member));
      if (body.waiting) await home.admin.http.post(`/changes/${body.waiting.change_id}/confirm`);
      if (body.link) await acceptInvitation(node.gate, { token: body.link.split('token=')[1], password });
      await addUser(node.gate, foreign.operator, member);
      expect(await signIn(node.gate, { email, password, tenant: foreign.id })).toBeUndefined();

      const [theirs, changed] = ['given by the operator', 'changed by that admin'];
      await addUser(node.gate, foreign.operator, { ...member, initial_password: theirs });
      const session = await signIn(node.gate, { email, password });
      const who = await resolveSession(node.gate, session);
      await changePassword(node.gate, who, { current: password, password: changed }, session);
      expect(await tenantsOf(node.gate, session)).toEqual([home.id]);
      expect(await signIn(node.gate, { email, password: changed, tenant: foreign.id })).toBeUndefined();
      expect(await tenantsOf(node.gate, await signIn(node.gate, { email, password: theirs }))).toEqual([
        foreign.id,
      ]);
    },
  );

  test('changing one’s password ends every session but the one that asked', async () => {
    const { enter } = await account();
    const [asking, elsewhere] = [await enter(), await enter()];
    const who = await resolveSession(node.gate, asking);
    await changePassword(node.gate, who, { current: password, password: 'another long password' }, asking);
    expect(await resolveSession(other.gate, asking)).toMatchObject({ email: who.email });
    expect([await resolveSession(other.gate, elsewhere), await enter()]).toEqual([undefined, undefined]);
  });

  test('adding a removed user again revives no token, session or password', async () => {
    const { email, operator, person, set, enter } = await account();
    const { http } = await person(email, ['approver']);
    const secret = await enter();
    await removeUser(node.gate, operator, { email });
    expect(await set({})).toMatchObject({ has_password: false });
    expect((await http.get('/approvals')).status).toBe(401);
    expect(await resolveSession(node.gate, secret)).toBeUndefined();
    expect(await enter()).toBeUndefined();
  });

  test('nodes that start together agree on one signing secret', async () => {
    const [one, two] = await Promise.all([signingSecret(node.gate), signingSecret(other.gate)]);
    expect(one).toMatch(/^[0-9a-f]{64}$/);
    expect(two).toBe(one);
  });
});
