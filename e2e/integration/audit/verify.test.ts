import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGate } from '@/e2e/support/gate';
import { sha256 } from '@/lib/core/hash';
import { makeBlob } from '@/lib/domain/run/blobs';
import { changeTenant } from '@/lib/log/change-tenant';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';

const CONFIG = {
  tools: [{ tool: 'note', risk_level: 'low', reversible: 'full', executor: { kind: 'agent' } }],
  contexts: [{ name: 'prod', allowed_tools: ['note'] }],
};

let node;
beforeAll(async () => void (node = await startGate()));
afterAll(() => node.close());

async function recordRun({ http }, run_id) {
  await http.post('/runs', { run_id, goal: 'Take a note\0 仓库' });
  await http.post(`/runs/${run_id}/calls`, {
    step_id: 's',
    tool: 'note',
    params: { text: 'hello' },
    claim_id: 'c',
  });
  await http.post(`/runs/${run_id}/calls/s/outcome`, { claim_id: 'c', status: 'succeeded', result: 'noted' });
  await http.post(`/runs/${run_id}/finish`, { status: 'completed' });
}

/** A tenant whose runs `a`, `b` and `c` have four events each. */
async function recordedTenant() {
  const tenant = await node.tenant(CONFIG);
  const agent = await tenant.agent('prod');
  const auditor = await tenant.person('auditor@example.com', ['auditor']);
  for (const run of ['a', 'b', 'c']) await recordRun(agent, run);
  return { ...tenant, agent, auditor, verify: () => verifyStore(node.gate, auditor.who) };
}

/** As the database's owner can, with the triggers off. */
async function tamper(sql) {
  await node.gate.db.pool.query(`BEGIN; SET LOCAL session_replication_role = replica; ${sql}; COMMIT`);
}

const B = `tenant_id = TENANT AND stream_id = 'run:b'`;
const FORGED = `replace(body, 'agent:', 'user:')`;
const REHASHED = `body = ${FORGED}, hash = encode(sha256(convert_to(${FORGED}, 'UTF8')), 'hex')`;

test.each([
  [
    'a changed event',
    `UPDATE events SET body = ${FORGED} WHERE ${B} AND seq = 2`,
    'run:b',
    2,
    'does not match its hash',
  ],
  [
    'a changed event with a new hash',
    `UPDATE events SET ${REHASHED} WHERE ${B} AND seq = 2`,
    'run:b',
    3,
    'does not follow',
  ],
  [
    'a changed last event with a new hash',
    `UPDATE events SET ${REHASHED} WHERE ${B} AND seq = 4`,
    'run:b',
    4,
    'not the stream’s head',
  ],
  ['a removed event', `DELETE FROM events WHERE ${B} AND seq = 2`, 'run:b', 2, 'missing'],
  ['a removed tail', `DELETE FROM events WHERE ${B} AND seq > 2`, 'run:b', 3, 'missing'],
  [
    'the removed tail of the last stream',
    `DELETE FROM events WHERE tenant_id = TENANT AND stream_id = 'run:c' AND seq = 4`,
    'run:c',
    4,
    'missing',
  ],
  ['a chain removed whole', `DELETE FROM events WHERE ${B}`, 'run:b', 1, 'missing'],
  [
    'two swapped events',
    `UPDATE events SET seq = -seq WHERE ${B} AND seq IN (2, 3); UPDATE events SET seq = 5 + seq WHERE ${B} AND seq < 0`,
    'run:b',
    2,
    'written as event 3',
  ],
  [
    'a head that was moved back',
    `UPDATE streams SET seq = 3, head = (SELECT hash FROM events WHERE ${B} AND seq = 3) WHERE ${B}`,
    'run:b',
    4,
    'beyond',
  ],
  ['events with no stream', `DELETE FROM streams WHERE ${B}`, 'run:b', 1, 'streams table'],
  [
    'a run with no stream',
    `DELETE FROM streams WHERE ${B}; DELETE FROM events WHERE ${B}`,
    'run:b',
    undefined,
    'no stream',
  ],
  [
    'a stream with no run',
    `DELETE FROM runs WHERE tenant_id = TENANT AND run_id = 'b'`,
    'run:b',
    undefined,
    'runs table',
  ],
  [
    'a changed blob',
    `UPDATE blobs SET content = '"other"' WHERE ${B} AND content = '"noted"'`,
    'run:b',
    3,
    'does not match its digest',
  ],
  ['a removed blob', `DELETE FROM blobs WHERE ${B} AND content = '"noted"'`, 'run:b', 3, 'is missing'],
  [
    'a changed configuration',
    `UPDATE config_versions SET config = replace(config, 'low', 'high') WHERE tenant_id = TENANT`,
    'admin',
    2,
    'version 1 does not match',
  ],
  [
    'a removed configuration',
    `DELETE FROM config_versions WHERE tenant_id = TENANT`,
    'admin',
    2,
    'version 1 is missing',
  ],
  [
    'another configuration put in force',
    `UPDATE tenants SET config_version = 0 WHERE id = TENANT`,
    'admin',
    undefined,
    'in force',
  ],
])('it finds %s, and blames nothing else', async (_, sql, stream_id, seq, words) => {
  const { id, verify } = await recordedTenant();
  await tamper(sql.replaceAll('TENANT', `'${id}'`));
  expect(await verify()).toMatchObject({
    ok: false,
    faults: [{ tenant: id, stream_id, seq, problem: expect.stringContaining(words) }],
  });
});

test('an auditor checks their own tenant, the operator all of them, and an approver none', async () => {
  const [sound, damaged] = [await recordedTenant(), await recordedTenant()];
  await tamper(`DELETE FROM events WHERE tenant_id = '${damaged.id}' AND seq = 1`);

  await sound.auditor.http.post('/seals');
  expect((await sound.auditor.http.post('/verify')).body).toEqual({
    ok: true,
    checked: {
      streams: 4,
      events: 17,
      blobs: 9,
      config_versions: 1,
      snapshots: 0,
      seals: 1,
      kept_seals: 0,
      signed_votes: 0,
    },
    unsealed_events: 0,
    trusted_key: 'own',
    faults: [],
    more_faults: false,
  });
  const { faults } = await verifyStore(node.gate, sound.operator);
  expect(faults.filter(({ tenant }) => tenant === damaged.id)).toHaveLength(4);
  const approver = await sound.person('approver@example.com', ['approver']);
  expect((await approver.http.post('/verify')).status).toBe(403);
});

test('appends that go on meanwhile raise no fault, across pages', async () => {
  const { id, agent, apply, verify } = await recordedTenant();
  const events = Array.from({ length: 2_100 }, () => ({
    event_type: 'key_revoked',
    payload: { key_id: 'k' },
  }));
  await changeTenant(node.gate, { tenantId: id, actor: 'operator' }, async () => ({ events, value: null }));

  const repeat = async (write) => {
    for (let turn = 0; turn < 10; turn++) await write(turn);
  };
  let writing = true;
  const writers = Promise.all([
    repeat((turn) => recordRun(agent, `0-${turn}`)),
    repeat((turn) => recordRun(agent, `z-${turn}`)),
    repeat((turn) => apply({ ...CONFIG, contexts: [...CONFIG.contexts, { name: `extra-${turn}` }] })),
  ]).finally(() => (writing = false));
  const reports = [];
  while (writing) reports.push(await verify());
  await writers;
  reports.push(await verify());

  expect(reports.flatMap(({ faults }) => faults)).toEqual([]);
  expect(reports.at(-1).checked.events).toBe(17 + events.length + 20 * 4 + 10);
});

test('a bad blob is found behind more blobs than a page holds, by number or by size', async () => {
  const { id, verify } = await recordedTenant();
  const contents = [...Array(2_100).keys(), ...['x', 'y', 'z'].map((letter) => letter.repeat(9_000_000))];
  const blobs = contents.map((content) => makeBlob('salt', JSON.stringify(content)));
  const bad = { digest: sha256('other'), salt: '', content: '1' };
  await node.gate.db.prisma.blob.createMany({
    data: [...blobs.map((blob) => ({ ...blob, stream_id: 'run:a' })), { ...bad, stream_id: 'run:c' }].map(
      (blob) => ({ ...blob, tenant_id: id }),
    ),
  });
  expect(await verify()).toMatchObject({
    checked: { blobs: 9 + blobs.length + 1 },
    faults: [{ stream_id: 'run:c' }],
  });
});
