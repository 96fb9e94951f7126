import { afterEach, beforeEach, expect, test } from 'vitest';
import { startGate } from '@/e2e/support/gate';
import { PRACTICE_CONTEXT, PRACTICE_TOOL } from '@/lib/domain/config/practice';
import { getNextStep } from '@/lib/services/config/next-step';
import { sendPractice } from '@/lib/services/config/send-practice';
import { addUser, removeUser } from '@/lib/services/people/add-user';
import { resolveSession } from '@/lib/services/people/sessions';
import { completeSetup, createSetupLink, inspectSetup } from '@/lib/services/people/setup';
import { signIn } from '@/lib/services/people/sign-in';

const first = { email: 'first@example.com', password: 'a long enough password' };

let node;
beforeEach(async () => void (node = await startGate()));
afterEach(() => node.close());

const newToken = async () => new URL(await createSetupLink(node.gate)).searchParams.get('token');

test('the link makes a tenant and its first person, with every role, and survives a slip in the form', async () => {
  const token = await newToken();
  expect(await inspectSetup(node.gate, token)).toEqual({ tenants: [] });
  await expect(
    completeSetup(node.gate, { token, tenant: 'acme', ...first, password: 'short' }),
  ).rejects.toThrow('password');
  await completeSetup(node.gate, { token, tenant: 'acme', ...first });

  const person = await resolveSession(node.gate, await signIn(node.gate, first));
  expect(person).toMatchObject({ tenantId: 'acme', roles: ['approver', 'auditor', 'admin'] });
  expect(await inspectSetup(node.gate, token)).toBeUndefined();
  expect(await createSetupLink(node.gate)).toBeUndefined();
});

test('of several who race with one link, one wins and the others leave nothing behind', async () => {
  const token = await newToken();
  const attempts = ['a', 'b', 'c', 'd'].map((tenant) =>
    completeSetup(node.gate, { token, tenant, ...first, email: `${tenant}@example.com` }),
  );
  const outcomes = (await Promise.allSettled(attempts)).map(({ reason }) => reason?.code ?? 'won');
  expect(outcomes.sort()).toEqual(['unauthenticated', 'unauthenticated', 'unauthenticated', 'won']);
  expect([await node.gate.db.prisma.tenant.count(), await node.gate.db.prisma.user.count()]).toEqual([1, 1]);
});

test('a link ends for good when a newer one is made, or an admin is added another way', async () => {
  const { id, operator } = await node.tenant();
  const [older, newer] = [await newToken(), await newToken()];
  expect(await inspectSetup(node.gate, older)).toBeUndefined();
  expect(await inspectSetup(node.gate, newer)).toEqual({ tenants: [id] });

  await addUser(node.gate, operator, { email: first.email, roles: ['admin'] });
  await removeUser(node.gate, operator, { email: first.email });
  await expect(completeSetup(node.gate, { token: newer, tenant: id, ...first })).rejects.toMatchObject({
    code: 'unauthenticated',
  });
});

test('the next step follows a tenant with its own tools, and ends with its first approval', async () => {
  const tenant = await node.tenant({
    tools: [{ tool: 'pay', risk_level: 'high', executor: { kind: 'agent' } }],
    contexts: [{ name: 'practice', allowed_tools: ['pay'] }],
  });
  const admin = await tenant.person('admin@example.com', ['admin']);
  const next = async () => (await getNextStep(node.gate, admin.who))?.step;
  expect(await next()).toBe('add_approver');
  const ann = await tenant.person('ann@example.com', ['approver']);
  expect(await next()).toBe('connect');
  await expect(sendPractice(node.gate, admin.who)).rejects.toThrow('not in force');
  const { http } = await tenant.agent('practice');
  expect(await next()).toBe('call');
  await http.post('/runs', { run_id: 'r' });
  const { approval_id, action_hash } = (await http.post('/runs/r/calls', { step_id: 's', tool: 'pay' })).body;
  expect(await next()).toBe('decide');
  await ann.http.post(`/approvals/${approval_id}/decisions`, { kind: 'approve', action_hash });
  expect(await next()).toBeUndefined();
});

test('the practice agent asks again after a rejection, answers a question, and runs an edit', async () => {
  const tenant = await node.tenant({ tools: [PRACTICE_TOOL], contexts: [PRACTICE_CONTEXT] });
  const { who, http } = await tenant.person('admin@example.com', ['admin', 'approver']);
  async function ask() {
    expect((await getNextStep(node.gate, who)).step).toBe('send_practice');
    const path = `/approvals/${(await sendPractice(node.gate, who)).approval_id}`;
    const { action_hash, run_id } = (await http.get(path)).body;
    const decide = (decision) => http.post(`${path}/decisions`, { ...decision, action_hash });
    const events = async () => JSON.stringify((await http.get(`/runs/${run_id}/events`)).body);
    const status = async () => (await http.get(`/runs/${run_id}/state`)).body.run.status;
    return { path, decide, events, status };
  }
  const rejected = await ask();
  await rejected.decide({ kind: 'reject', reason: 'No.', then: 'replan' });
  await expect.poll(rejected.status).toBe('cancelled');

  const edited = await ask();
  await http.post(`${edited.path}/questions`, { text: 'Why?' });
  await expect.poll(edited.events).toContain('agent_replied');
  await edited.decide({ kind: 'edit', params: { order: 'A-1002', amount: 10 } });
  await expect.poll(edited.status).toBe('completed');
  expect((await getNextStep(node.gate, who)).step).toBe('remove_practice');
});
