import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { decideBatch } from '@/lib/services/review/decide-batch';
import { getBatch } from '@/lib/services/review/get-batch';
import { getCard } from '@/lib/services/review/get-card';
import { getOverview } from '@/lib/services/review/get-overview';
import { getProgress } from '@/lib/services/review/get-progress';
import { listInbox } from '@/lib/services/review/list-inbox';
import { startGate, type TestGate } from '../support/gate';
import { ask, decide, settled, TRANSFER, warehouse } from '../support/review';
import { startTarget } from '../support/target';

let node: TestGate;
beforeAll(async () => {
  node = await startGate();
});
afterAll(() => node.close());

async function setUp() {
  const target = await startTarget();
  onTestFinished(() => target.close());
  const { room, config } = warehouse(target);
  const tenant = await node.tenant(config);
  const { http: agent } = await tenant.agent('prod', 'bot');
  const { who, http: person } = await tenant.person(`approver@${tenant.id}.example`, ['approver']);
  return {
    target,
    room,
    tenant,
    agent,
    who,
    person,
    transfer: (change = {}) => ask(agent, 'create_stock_transfer', { ...TRANSFER, ...change }),
    card: ({ approval_id }) => getCard(node.gate, who, approval_id),
    warnings: async ({ approval_id }) =>
      (await getProgress(node.gate, who, approval_id)).precedents.map(({ kind }) => kind),
  };
}
const member = ({ approval_id, action_hash }) => ({ approval_id, action_hash });

describe('the card', () => {
  test('compares with the last approved call when nothing is suggested, and never with the agent’s suggestion', async () => {
    const { agent, person, card } = await setUp();
    const note = { suggested_params: { n: 9 } };
    expect((await card(await ask(agent, 'update_record', { n: 9 }, note))).baseline).toBeUndefined();

    const approved = await settled(agent, person, 'update_record', { n: 1 });
    await settled(agent, person, 'update_record', { n: 2 }, { kind: 'reject' });
    expect(await card(await ask(agent, 'update_record', { n: 9 }, note))).toMatchObject({
      baseline: { source: 'last_approved', approval_id: approved.approval_id },
      rows: [{ before: '1', value: '9', standing: { largest: 1, samples: 1 } }],
      account: { suggested: [{ name: 'n', value: '9' }] },
    });
  });

  test('takes no history from another environment or tenant', async () => {
    const [{ agent, person, tenant, card }, other] = [await setUp(), await setUp()];
    await settled((await tenant.agent('staging')).http, person, 'update_record', { n: 1_000 });
    await settled(other.agent, other.person, 'update_record', { n: 1_000 });
    const asked = await ask(agent, 'update_record', { n: 1_000 });
    expect((await card(asked)).history).toMatchObject({ counts: { approved: 0 }, similar: [] });
    await expect(other.card(asked)).rejects.toMatchObject({ code: 'approval_not_found' });
    await expect(other.warnings(asked)).rejects.toMatchObject({ code: 'approval_not_found' });
  });

  test('warns of a twin that waits, then that it has run, and of the same reference', async () => {
    const { person, transfer, warnings } = await setUp();
    const [first, twin] = [await transfer({ order: 'TO-1' }), await transfer({ order: 'TO-1' })];
    expect(await warnings(twin)).toEqual(['waiting']);
    await decide(person, first);
    await first.answer();
    expect(await warnings(twin)).toEqual(['ran']);
    expect(await warnings(await transfer({ order: 'TO-1', quantity: 3 }))).toEqual(['same_reference']);
    expect(await warnings(await transfer({ order: 'TO-2' }))).toEqual([]);
  });

  test('names the person who rejected the same call, though the agent has repeated it since', async () => {
    const { agent, person, who, transfer } = await setUp();
    const { run_id } = await settled(agent, person, 'create_stock_transfer', TRANSFER, {
      kind: 'reject',
      reason: 'No',
    });
    await agent.post(`/runs/${run_id}/calls`, {
      step_id: 'again',
      tool: 'create_stock_transfer',
      params: TRANSFER,
    });
    const { precedents } = await getProgress(node.gate, who, (await transfer()).approval_id);
    expect(precedents).toMatchObject([{ kind: 'rejected', by: who.email, reason: 'No' }]);
  });

  test('holds all of a call that is too large for the list or a batch', async () => {
    const { agent, who, card } = await setUp();
    const params = { text: 'x'.repeat(2_000_000) };
    const large = await ask(agent, 'update_record', params);
    await ask(agent, 'update_record', { text: 'y' });
    expect(JSON.parse((await card(large)).params)).toEqual(params);
    expect((await listInbox(node.gate, who, {})).items.map(({ summary }) => summary)).toEqual([
      undefined,
      'text: y',
    ]);
    const batch = await getBatch(node.gate, who, { tool: 'update_record', agent: 'bot', context: 'prod' });
    expect([batch.members.length, batch.left_out]).toEqual([1, 1]);
  });
});

describe('a batch', () => {
  test('binds each member to its own hash, and reports each result in order', async () => {
    const { target, room, who, transfer } = await setUp();
    const [good, swapped, moved, large] = [
      await transfer(),
      await transfer({ quantity: 2 }),
      await transfer({ to_warehouse: 'C' }),
      await transfer({ quantity: 3_000 }),
    ];
    const foreign = await (await setUp()).transfer();
    room.C = 1;
    const members = [good, { ...swapped, action_hash: good.action_hash }, moved, large, foreign].map(member);
    expect(await decideBatch(node.gate, who, { kind: 'approve', members })).toMatchObject([
      { recorded: true, call_status: 'succeeded' },
      { recorded: false, error: 'action_mismatch' },
      { recorded: true, call_status: 'stale', code: 'target_changed' },
      { recorded: true, call_status: 'pending' },
      { recorded: false, error: 'approval_not_found' },
    ]);
    expect(target.effects.map(({ body }) => body)).toEqual([TRANSFER]);
  });

  test('does not let a member overtake another that changes the same target', async () => {
    const { target, room, who, transfer } = await setUp();
    target.on('/transfers', ({ body }) => ({ free: (room.B -= body.quantity) }));
    const members = [await transfer({ quantity: 2_000 }), await transfer({ quantity: 1_999 })].map(member);
    const results = await decideBatch(node.gate, who, { kind: 'approve', members });
    expect(results).toMatchObject([{ call_status: 'succeeded' }, { call_status: 'stale' }]);
    expect(room.B).toBe(1_100);
  });

  test('never holds a critical request, whoever asks for it', async () => {
    const { agent, person, who } = await setUp();
    const drops = [
      await ask(agent, 'drop_table', { table: 'a' }),
      await ask(agent, 'drop_table', { table: 'b' }),
    ];
    expect((await getOverview(node.gate, who)).groups).toEqual([]);
    expect(
      (await getBatch(node.gate, who, { tool: 'drop_table', agent: 'bot', context: 'prod' })).members,
    ).toEqual([]);
    const results = await decideBatch(node.gate, who, { kind: 'approve', members: drops.map(member) });
    expect(results).toMatchObject([{ error: 'forbidden' }, { error: 'forbidden' }]);
    expect((await person.get(drops[0].link)).body.decisions).toEqual([]);
  });

  test('is refused whole when it is malformed, or comes from someone who does not decide', async () => {
    const { tenant, person, who, transfer } = await setUp();
    const asked = await transfer();
    const auditor = await tenant.person(`auditor@${tenant.id}.example`, ['auditor']);
    const approve = (by, members) => decideBatch(node.gate, by, { kind: 'approve', members });
    await expect(approve(auditor.who, [member(asked)])).rejects.toMatchObject({ code: 'forbidden' });
    for (const members of [[], [member(asked), member(asked)], [{ approval_id: '\0', action_hash: '' }]]) {
      await expect(approve(who, members)).rejects.toMatchObject({ code: 'invalid_request' });
    }
    await expect(getBatch(node.gate, who, { tool: '\0' })).rejects.toMatchObject({ code: 'invalid_request' });
    expect((await person.get(asked.link)).body.decisions).toEqual([]);
  });
});
