import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addRecord } from '@/lib/domain/run/commands/record';
import { changeTenant } from '@/lib/log/change-tenant';
import { removeRuns, ROWS_A_STEP } from '@/lib/log/removal/remove-runs';
import { mergeTallies } from '@/lib/log/tallies';
import { packPositions, signNotice } from '@/lib/proof/removal';
import { verifyBundle } from '@/lib/proof/verify-bundle';
import { readTotals } from '@/lib/queries/watch/tally';
import { stepRetention } from '@/lib/runtime/erasure/retention';
import { runOf } from '@/lib/services/agent/conversation-run';
import { openRun } from '@/lib/services/agent/open-run';
import { prepareVerification } from '@/lib/services/audit/verify/verify-store';
import { replaySample } from '@/lib/services/watch/replay-sample';
import { verifyNewEvents } from '@/lib/services/watch/verify-new';
import { dumpTables } from '../../support/erasure';
import { startGate } from '../../support/gate';
import { decideMany } from '../../support/long-run';
import { NOTES, recordRun, takeNote } from '../../support/proof';
import { bringSweepForward, daysAgo, sweep } from '../../support/retention';

const reason = 'Case 7.';

let node, gate;
beforeAll(async () => void ({ gate } = node = await startGate({ dueWork: false })));
afterAll(() => node.close());

/** A tenant that was set up 100 days ago. */
async function open(retention?: object, config: object = NOTES) {
  const { tenant, agent, admin } = await daysAgo(gate, 100, async () => {
    const tenant = await node.tenant({ ...config, retention });
    const admin = await tenant.person('admin@example.com', ['admin', 'approver', 'auditor']);
    return { tenant, agent: await tenant.agent('prod'), admin };
  });
  const get = async (path) => (await admin.http.get(path)).body;
  const post = async (path, body?) => (await admin.http.post(path, body)).body;
  const end = (run) => agent.http.post(`/runs/${run}/finish`, { status: 'completed' });
  return {
    ...{ tenant, agent, admin, get, post, end },
    record: (days, ...runs) =>
      daysAgo(gate, days, async () => {
        for (const run of runs) await recordRun(agent, run);
      }),
    async paid(run_id, kind = 'approve') {
      await agent.http.post('/runs', { run_id, goal: 'Pay Wilhelmina' });
      const call = { step_id: 'p', tool: 'pay', params: { payee: 'Wilhelmina', invoice: 'INV-Wilhelmina' } };
      const { approval_id, action_hash } = (await agent.http.post(`/runs/${run_id}/calls`, call)).body;
      await post(`/approvals/${approval_id}/decisions`, { kind, action_hash, reason: 'For Wilhelmina.' });
      if (kind === 'approve') {
        await agent.http.post(`/runs/${run_id}/calls/p/claim`, { claim_id: 'c', params: call.params });
        await agent.http.post(`/runs/${run_id}/calls/p/outcome`, { claim_id: 'c', status: 'succeeded' });
      }
      await end(run_id);
    },
    sweep: () => sweep(gate, tenant.id),
    runs: async () => (await get('/runs?limit=500')).items.map(({ run_id }) => run_id).sort(),
    faults: async (given = {}) => (await post('/verify', given)).faults,
    tablesWith: async (text) => {
      const lines = (await dumpTables(gate, tenant.id)).filter((line) => line.toLowerCase().includes(text));
      return [...new Set(lines.map((line) => line.split(' ')[0]))];
    },
    notices: async () =>
      (await get('/audit/administration?all_notices=true')).items.filter(({ event_type }) =>
        event_type.endsWith('_removed'),
      ),
    tamper: (sql) =>
      gate.db.pool.query(
        `BEGIN; SET LOCAL session_replication_role = replica; ${sql.replaceAll('TENANT', `'${tenant.id}'`)}; COMMIT`,
      ),
  };
}

describe('content', () => {
  test('goes after content_days, and its run still reads, verifies and exports', async () => {
    const desk = await open({ content_days: 30, days: 60 });
    await daysAgo(gate, 31, () => desk.paid('old'));
    await desk.record(29, 'young');
    expect((await desk.get('/runs?q=Wilhelmina')).items).toHaveLength(1);
    expect(await desk.tablesWith('wilhelmina')).toEqual(
      expect.arrayContaining(['blobs', 'steps', 'approvals', 'search_entries']),
    );
    const { items: events } = await desk.get('/runs/old/events');

    await desk.sweep();
    expect([await desk.tablesWith('wilhelmina'), await desk.faults()]).toEqual([[], []]);
    expect((await desk.get('/runs/old/events')).items).toEqual(events);
    expect((await desk.agent.http.get('/runs/young/calls/s')).body.result).toBe('noted');
    const bundle = await desk.get('/runs/old/bundle');
    expect([bundle.blobs, bundle.erasures[0].reason]).toEqual([[], 'Retention keeps content for 30 days.']);
    expect(() => verifyBundle(JSON.stringify(bundle))).not.toThrow();

    await desk.sweep();
    expect(await desk.notices()).toMatchObject([
      { event_type: 'content_removed', actor: 'gate', payload: { run_ids: ['old'], days: 30 } },
    ]);
  });

  test('that is added to an emptied run goes in its turn', async () => {
    const desk = await open({ content_days: 10 });
    await desk.record(50, 'r');
    await daysAgo(gate, 30, async () => {
      await desk.sweep();
      await desk.post('/runs/r/rating', { verdict: 'bad', note: 'Wilhelmina complained.' });
    });
    await daysAgo(gate, 25, desk.sweep);
    expect(await desk.tablesWith('wilhelmina')).toEqual(['blobs']);
    await desk.sweep();
    expect([await desk.tablesWith('wilhelmina'), await desk.faults()]).toEqual([[], []]);
  });
});

describe('a whole run', () => {
  test('goes after days, and leaves only its id in a notice', async () => {
    const desk = await open({ days: 60 });
    await daysAgo(gate, 61, () => desk.paid('bygone'));
    await desk.record(59, 'young');
    await replaySample(gate, desk.tenant.id);
    await desk.sweep();
    while (await mergeTallies(gate.db));

    expect([await desk.runs(), await desk.faults()]).toEqual([['young'], []]);
    expect([await desk.tablesWith('bygone'), await desk.tablesWith('wilhelmina')]).toEqual([['events'], []]);
    expect(await desk.post('/verify')).toMatchObject({ ok: true, removed_runs: 1 });
    expect(await gate.db.prisma.decision.count({ where: { tenant_id: desk.tenant.id } })).toBe(0);
    expect(await desk.notices()).toMatchObject([
      { event_type: 'runs_removed', payload: { run_ids: ['bygone'], days: 60, config_version: 1 } },
    ]);
    expect(await desk.admin.http.get('/runs/bygone/events')).toMatchObject({
      status: 410,
      body: { code: 'run_removed' },
    });
  });

  test('cannot be begun again, so a late retry sends nothing twice', async () => {
    const desk = await open({ days: 1 });
    await desk.record(2, 'r');
    await desk.sweep();
    const stranger = await desk.tenant.agent('prod', 'stranger');
    const other = await node.anotherNode({ dueWork: false });
    const answers = [
      await desk.agent.http.post('/runs', { run_id: 'r' }),
      await takeNote(desk.agent, 'r', 's'),
      await stranger.http.post('/runs', { run_id: 'r' }),
    ];
    expect(answers.map(({ body }) => body.code)).toEqual(Array(3).fill('run_removed'));
    // With a run opened, that node decides the next from memory, and only the store can refuse it.
    await openRun(other.gate, desk.agent.who, { run_id: 'new' });
    await expect(openRun(other.gate, desk.agent.who, { run_id: 'r' })).rejects.toMatchObject({
      code: 'run_removed',
    });
    expect([await desk.runs(), await desk.faults()]).toEqual([['new'], []]);
  });

  test('of a conversation is followed by a new one when that is resumed', async () => {
    const desk = await open({ days: 1 });
    const resume = async () =>
      (await runOf(gate, desk.agent.who, { client: 'codex', session_id: 'one' })).run_id;
    const first = await daysAgo(gate, 2, async () => {
      const run = await resume();
      await desk.end(run);
      return run;
    });
    await desk.sweep();
    const second = await resume();
    expect([second === first, await resume(), await desk.runs()]).toEqual([false, second, [second]]);
  });

  test('leaves the dashboard and the metrics as they were', async () => {
    const desk = await open({ days: 5 });
    await daysAgo(gate, 8, async () => {
      for (const kind of ['approve', 'reject']) await desk.paid(kind, kind);
      await replaySample(gate, desk.tenant.id);
    });
    await daysAgo(gate, 2, () => desk.paid('young'));
    const figures = async () => {
      const dashboards = [
        await desk.get('/dashboard'),
        await desk.get('/dashboard?tool=pay&agent=test-agent'),
      ];
      const totals = (await readTotals(gate.db, desk.tenant.id)).map(({ total, label, value }) => [
        `${total} ${label}`,
        value?.toFixed(6),
      ]);
      return {
        totals: Object.fromEntries(totals),
        replays: dashboards[0].current.replays_identical,
        shown: dashboards.map(
          ({ current: { calls, approved, rejected, pending_mean, sla_used }, by_tool }) => ({
            ...{ calls, approved, rejected, by_tool },
            means: [pending_mean.toFixed(6), sla_used.toFixed(9)],
          }),
        ),
      };
    };
    const before = await figures();
    expect(before).toMatchObject({
      replays: 2,
      shown: Array(2).fill({ calls: 3, approved: 2, rejected: 1 }),
    });
    await desk.sweep();
    expect([await desk.runs(), await figures()]).toEqual([['young'], before]);
    const median = async (days) => (await desk.get(`/dashboard?days=${days}`)).current.pending_median;
    expect([await median(14), await median(4)]).toEqual([null, expect.any(Number)]);
  });

  test('that is long goes a page at a time, and the log verifies after each', async () => {
    const desk = await open({ content_days: 10, days: 40 });
    await daysAgo(gate, 50, async () => {
      await desk.agent.http.post('/runs', { run_id: 'long' });
      await decideMany(
        gate,
        { tenantId: desk.tenant.id, runId: 'long' },
        ROWS_A_STEP + 10,
        (draft, agent, n) =>
          addRecord(draft, { agent, step_id: `s${n}`, type: 'clock', name: '', output: n }),
      );
      await desk.end('long');
    });
    const own = { tenant_id: desk.tenant.id, stream_id: 'run:long' };
    async function stepUntilLess(count) {
      await bringSweepForward(gate, desk.tenant.id);
      for (const all = await count(); (await count()) === all;) expect(await stepRetention(gate)).toBe(true);
      expect([(await count()) > 0, await desk.faults()]).toEqual([true, []]);
      await desk.sweep();
      expect(await count()).toBe(0);
    }
    await daysAgo(gate, 20, () =>
      stepUntilLess(() => gate.db.prisma.blob.count({ where: { ...own, erased_seq: null } })),
    );
    await stepUntilLess(() => gate.db.prisma.event.count({ where: own }));
    expect([await desk.tablesWith('run:long'), await desk.faults()]).toEqual([[], []]);
  });
});

describe('seals', () => {
  test('that were kept still hold, and what stays still proves itself to them', async () => {
    const desk = await open({ days: 10 });
    const names = (prefix, length) =>
      Array.from({ length }, (_, n) => `${prefix}${String(n).padStart(2, '0')}`);
    await desk.record(30, ...names('a', 11));
    await desk.record(20, ...names('b', 9));
    await desk.record(1, 'young');
    for (const run of ['a06', 'b00']) await desk.post(`/runs/${run}/legal-hold`, { reason });
    await desk.post('/seals');
    const { items: seals } = await desk.get('/seals');

    async function expectProved(runs) {
      await desk.sweep();
      await desk.post('/seals');
      expect([await desk.runs(), await desk.faults({ seals })]).toEqual([runs, []]);
      for (const run of runs) {
        for (const seal of seals) {
          const bundle = await desk.get(`/runs/${run}/bundle?seal=${seal.number}`);
          expect(() => verifyBundle(JSON.stringify(bundle), { seals: [seal] })).not.toThrow();
        }
      }
    }
    await expectProved(['a06', 'b00', 'young']);
    await desk.post('/runs/a06/legal-hold/lift', { reason });
    await expectProved(['b00', 'young']);
    const where = { tenant_id: desk.tenant.id };
    expect(await gate.db.prisma.removedLeaves.count({ where })).toBeLessThan(10);

    await verifyNewEvents(gate, desk.tenant.id);
    const { verified_leaves } = await gate.db.prisma.watch.findFirst({ where });
    expect(Number(verified_leaves)).toBe((await desk.get('/seals')).items[0].size);
    expect(await gate.db.prisma.check.count({ where: { ...where, ok: false } })).toBe(0);
  });

  test('verify passes while runs are being removed under it', async () => {
    const desk = await open({ days: 10 });
    for (let day = 40; day > 30; day--) await desk.record(day, `a${day}`, `b${day}`);
    for (const run of await desk.runs()) await desk.post(`/runs/${run}/legal-hold`, { reason });
    await desk.post('/seals');

    // Each statement of the check finds one run fewer than the one before.
    const going = await desk.runs();
    let turn: Promise<unknown> = Promise.resolve();
    const query = (...given) => {
      const asked = turn.then(async () => {
        const run = Math.random() < 0.5 && going.splice(Math.floor(Math.random() * going.length), 1)[0];
        if (run) await desk.post(`/runs/${run}/legal-hold/lift`, { reason }).then(desk.sweep);
        return gate.db.pool.query(...given);
      });
      turn = asked.catch(() => undefined);
      return asked;
    };
    const watched = { ...gate, db: { ...gate.db, pool: { query } } };
    while (going.length > 0)
      expect((await (await prepareVerification(watched, desk.admin.who, {}))()).faults).toEqual([]);
    expect(await desk.runs()).toEqual([]);
  });
});

describe('a removal outside the policy is found', () => {
  const problems = async (desk) => (await desk.faults()).map(({ problem }) => problem).join('\n');

  /** Removes a run just as retention does, under a notice that `alter` has had its way with. */
  async function removeAnyway({ tenant }, run, claims = {}, alter = (notice) => notice) {
    const { signer } = await gate.sealKeys.current();
    await changeTenant(gate, { tenantId: tenant.id, actor: 'gate' }, async (tx, now) => {
      const seq =
        (await tx.stream.findFirst({ where: { tenant_id: tenant.id, stream_id: 'admin' } })).seq + 1;
      const { ended_at } = await tx.run.findFirst({ where: { tenant_id: tenant.id, run_id: run } });
      const leaves = packPositions(await removeRuns(tx, tenant.id, [run], seq));
      const said = { run_ids: [run], days: 10, config_version: 1, active_at: ended_at.toISOString(), leaves };
      const place = { tenant_id: tenant.id, seq, ts: now.toISOString() };
      const notice = alter(signNotice(signer, place, 'runs_removed', { ...said, ...claims }));
      return { events: notice ? [notice] : [], value: undefined };
    });
  }
  const longAgo = new Date(Date.now() - 50 * 86_400_000).toISOString();
  const unsigned = (notice) => ({ ...notice, payload: { ...notice.payload, signature: '0'.repeat(128) } });

  test.each([
    ['with no notice', 20, {}, () => undefined, 'no notice of removal accounts for it'],
    ['under a notice that the gate did not sign', 20, {}, unsigned, 'is not signed'],
    ['of a young run', 2, {}, undefined, 'not yet old enough'],
    ['of a young run that the notice calls old', 2, { active_at: longAgo }, undefined, 'logged after seal'],
    ['by a period that was never set', 2, { days: 1 }, undefined, 'does not set'],
    ['of more leaves than the notice lists', 20, { leaves: [] }, undefined, 'no notice of removal accounts'],
  ])('%s', async (_, age, claims, alter, problem) => {
    const desk = await open({ days: 10 });
    await desk.record(age + 1, 'before');
    await desk.record(age, 'r');
    await removeAnyway(desk, 'r', claims, alter);
    expect(await problems(desk)).toContain(problem);
  });

  test('under a legal hold, or by a period that is no longer in force', async () => {
    const [held, lengthened] = [await open({ days: 10 }), await open({ days: 10 })];
    for (const desk of [held, lengthened]) await desk.record(20, 'r');
    await held.post('/runs/r/legal-hold', { reason });
    await lengthened.tenant.apply({ ...NOTES, retention: { days: 30 } });
    for (const desk of [held, lengthened]) await removeAnyway(desk, 'r');
    expect(await problems(held)).toContain('was under a legal hold');
    expect(await problems(lengthened)).toContain('was not in force');
  });

  test.each([
    [
      'a run that is passed off under a real notice',
      `INSERT INTO removed_runs SELECT removal_key(TENANT, 'run:young'), removed_seq FROM removed_runs WHERE key = removal_key(TENANT, 'run:old');
       INSERT INTO removed_leaves SELECT tenant_id, position, 0, decode(array_to_string(subtrees, ''), 'hex') FROM seal_leaves WHERE tenant_id = TENANT AND stream_id = 'run:young';
       ${['events', 'blobs', 'streams', 'seal_leaves'].map((table) => `DELETE FROM ${table} WHERE tenant_id = TENANT AND stream_id = 'run:young'`).join(';')};
       ${['runs', 'steps'].map((table) => `DELETE FROM ${table} WHERE tenant_id = TENANT AND run_id = 'young'`).join(';')}`,
      'no notice of removal accounts for it',
    ],
    [
      'content that is passed off under a real notice',
      `UPDATE blobs SET content = NULL, salt = '', erased_seq = (SELECT max(erased_seq) FROM blobs WHERE tenant_id = TENANT)
       WHERE tenant_id = TENANT AND stream_id = 'run:young'`,
      'no erasure accounts for it',
    ],
    [
      'a changed hash of what was removed',
      `UPDATE removed_leaves SET subtrees = overlay(subtrees PLACING sha256('x') FROM 1) WHERE tenant_id = TENANT`,
      'seal',
    ],
    [
      'a removed run’s id that is freed',
      `DELETE FROM removed_runs WHERE key = removal_key(TENANT, 'run:old')`,
      'does not list',
    ],
    [
      'a hold that is dropped from its table',
      `DELETE FROM legal_holds WHERE tenant_id = TENANT`,
      'legal_holds',
    ],
    [
      'an admin’s deed that is hidden among the notices',
      `UPDATE notice_stretches SET from_seq = from_seq - 1 WHERE tenant_id = TENANT`,
      'hides events',
    ],
    [
      'counts that are lowered',
      `UPDATE tallies SET calls = 0 WHERE tenant_id = TENANT`,
      'are not those of the steps',
    ],
  ])('%s', async (_, sql, problem) => {
    const desk = await open({ content_days: 5, days: 10 });
    for (const [age, run] of [
      [20, 'old'],
      [7, 'emptied'],
      [1, 'young'],
    ])
      await desk.record(age, run);
    await desk.post('/runs/young/legal-hold', { reason });
    await desk.sweep();
    expect(await desk.faults()).toEqual([]);
    await desk.tamper(sql);
    expect(await problems(desk)).toContain(problem);
  });

  test('and the log’s tables still refuse an ordinary DELETE', async () => {
    for (const table of ['events', 'blobs', 'streams', 'seal_leaves', 'removed_runs'])
      await expect(gate.db.pool.query(`DELETE FROM ${table}`)).rejects.toThrow('append-only');
  });

  test('and a run’s row that is made to look old does not make the gate remove it', async () => {
    const desk = await open({ days: 10 });
    await desk.record(3, 'before');
    await desk.record(2, 'r');
    await desk.tamper(`UPDATE runs SET ended_at = '${longAgo}' WHERE tenant_id = TENANT AND run_id = 'r';
      UPDATE streams SET state = jsonb_set(state::jsonb, '{active_at}', '"${longAgo}"')::text WHERE tenant_id = TENANT AND stream_id = 'run:r'`);
    await desk.sweep();
    expect(await desk.runs()).toEqual(['before', 'r']);
  });
});

describe('what stays', () => {
  test('is open runs, unknown outcomes, saved cases and legal holds, each until that ends', async () => {
    const desk = await open({ content_days: 5, days: 10 });
    const { http } = desk.agent;
    await desk.record(40, 'case', 'plain');
    await daysAgo(gate, 40, async () => {
      for (const run_id of ['open', 'unknown', 'root']) await http.post('/runs', { run_id, goal: 'Stay' });
      for (const [run_id, parent_run_id] of Object.entries({
        held: 'root',
        child: 'held',
        grandchild: 'child',
      }))
        await http.post('/runs', { run_id, parent_run_id, goal: 'Stay' });
      await http.post('/runs/unknown/calls', { step_id: 's', tool: 'note', params: {}, claim_id: 'c' });
      await http.post('/runs/unknown/calls/s/outcome', { claim_id: 'c', status: 'unknown' });
      for (const run of ['unknown', 'grandchild', 'child', 'held', 'root']) await desk.end(run);
      await desk.post('/suites/desk/cases', { name: 'one', run_id: 'case' });
      await desk.post('/runs/held/legal-hold', { reason });
    });
    expect((await desk.get('/retention')).due[0]).toMatchObject({
      what: 'runs',
      runs: 2,
      kept: { legal_hold: 3, test_case: 1, unsettled: 1 },
    });
    await desk.sweep();
    expect(await desk.runs()).toEqual(['case', 'child', 'grandchild', 'held', 'open', 'unknown']);
    const erased = { tenant_id: desk.tenant.id, erased_seq: { not: null } };
    expect(await gate.db.prisma.blob.count({ where: erased })).toBe(0);

    await daysAgo(gate, 20, async () => {
      const [{ operation_id }] = (await desk.get('/operations?standing=unknown')).items;
      await desk.post(`/operations/${operation_id}/resolve`, { outcome: 'not_applied', reason });
      await desk.end('open');
    });
    await desk.admin.http.delete('/suites/desk/cases/one');
    await desk.post('/runs/held/legal-hold/lift', { reason });
    await desk.sweep();
    expect([await desk.runs(), await desk.faults()]).toEqual([[], []]);
  });

  test('includes a call that a limit still counts', async () => {
    const limits = [{ max: 1, window_minutes: 30 * 1_440, then: 'deny' }];
    const desk = await open(
      { content_days: 1, days: 2 },
      { ...NOTES, tools: [{ ...NOTES.tools[0], limits }, NOTES.tools[1]] },
    );
    await desk.record(40, 'spent');
    await desk.record(5, 'counted');
    await desk.sweep();
    expect([await desk.runs(), await desk.tablesWith('hello')]).toEqual([['counted'], []]);
    await desk.agent.http.post('/runs', { run_id: 'next' });
    const call = { step_id: 's', tool: 'note', params: {} };
    expect((await desk.agent.http.post('/runs/next/calls', call)).body.status).toBe('blocked');
  });

  test('under a legal hold cannot be erased either, and each hold is on the record', async () => {
    const desk = await open();
    await desk.record(1, 'r');
    const codeOf = async (path, body = {}) => (await desk.post(path, { reason, ...body })).code;
    expect(await desk.post('/runs/r/legal-hold', { reason })).toMatchObject({
      actor: 'user:admin@example.com',
    });
    expect([
      await codeOf('/runs/r/legal-hold'),
      await codeOf('/runs/none/legal-hold'),
      await codeOf('/runs/r/legal-hold/lift', { reason: ' ' }),
      await codeOf('/runs/r/erasures', { steps: ['s'] }),
    ]).toEqual(['already_exists', 'run_not_found', 'invalid_request', 'wrong_state']);
    expect((await desk.get('/legal-holds')).items).toMatchObject([{ run_id: 'r', reason }]);

    await desk.post('/runs/r/legal-hold/lift', { reason: 'Settled.' });
    expect([await codeOf('/runs/r/legal-hold/lift'), await desk.faults()]).toEqual(['not_found', []]);
    expect((await desk.get('/audit/administration?limit=2')).items).toMatchObject([
      { event_type: 'legal_hold_lifted', payload: { run_id: 'r', reason: 'Settled.' } },
      { event_type: 'legal_hold_placed', payload: { run_id: 'r', reason } },
    ]);
    expect(await codeOf('/runs/r/erasures', { steps: ['s'] })).toBeUndefined();
  });
});

test('a shorter period waits for a second admin, who sees what it would remove, and a longer one does not', async () => {
  const desk = await open({ days: 60 });
  const second = await desk.tenant.person('second@example.com', ['admin']);
  await desk.record(40, 'a', 'b', 'held');
  await desk.record(20, 'c');
  await desk.post('/runs/held/legal-hold', { reason });
  const propose = async (value, more = {}) => {
    const base_version = (await desk.get('/retention')).version;
    return desk.post('/changes', {
      base_version,
      edits: [{ kind: 'retention', name: 'retention', value }],
      ...more,
    });
  };
  const shorter = { content_days: 10, days: 30 };
  const removes = [
    { what: 'runs', days: 30, runs: 2, kept: { legal_hold: 1 }, at_most: false },
    { what: 'content', days: 10, runs: 3, kept: { legal_hold: 1 }, at_most: false },
  ];
  expect(await propose({ days: 0 })).toMatchObject({ code: 'invalid_config' });
  expect(await propose(shorter, { dry_run: true })).toMatchObject({ waits_for: 'admin', removes });
  const text = JSON.stringify({ tenant: desk.tenant.id, ...NOTES, retention: shorter });
  const { waiting, ...applied } = await desk.post('/config', { text });
  expect(applied).toMatchObject({ applied: false, removes });

  await desk.sweep();
  expect(await desk.runs()).toHaveLength(4);
  expect((await second.http.get(`/changes/${waiting.change_id}`)).body).toMatchObject({ removes });
  await second.http.post(`/changes/${waiting.change_id}/confirm`);
  await desk.sweep();
  expect(await desk.runs()).toEqual(['c', 'held']);
  expect((await desk.get('/config')).text).toContain('content_days: 10');

  expect([(await propose({ days: 31 })).status, (await propose(null)).status]).toEqual([
    'applied',
    'applied',
  ]);
  expect(await desk.get('/retention')).toEqual({ version: 4, retention: {}, due: [] });
  expect(await desk.faults()).toEqual([]);
});

test('notices that follow one another are listed as their last, and bury no admin’s deed', async () => {
  const desk = await open({ days: 10 });
  for (const age of [50, 40, 30, 20]) await desk.record(age, `r${age}`);
  await desk.record(1, 'young');
  for (const age of [35, 25, 15]) await daysAgo(gate, age, desk.sweep);
  await desk.post('/runs/young/legal-hold', { reason });
  await desk.sweep();
  const list = (query) => desk.get(`/audit/administration?limit=2&${query}`);
  const first = await list('');
  expect([...first.items, ...(await list(`cursor=${first.next_cursor}`)).items]).toMatchObject([
    { payload: { run_ids: ['r20'] } },
    { event_type: 'legal_hold_placed' },
    { payload: { run_ids: ['r30'] }, earlier_notices: 2 },
    { event_type: 'key_created' },
  ]);
  expect([(await desk.notices()).length, await desk.faults()]).toEqual([4, []]);
});

test('working tables are pruned with the runs, but for what is still live', async () => {
  const desk = await open({ days: 10 });
  const [tenant_id, { alert }] = [desk.tenant.id, gate.db.prisma];
  const ago = (days) => new Date(Date.now() - days * 86_400_000);
  const fired = { tenant_id, kind: 'block_rate', subject: '', value: 1, fired_at: ago(30) };
  const ends = { old: ago(11), recent: ago(9), open: null };
  await alert.createMany({
    data: Object.entries(ends).map(([id, resolved_at]) => ({ ...fired, id, resolved_at })),
  });
  await desk.sweep();
  const left = await alert.findMany({ where: { tenant_id }, orderBy: { id: 'asc' } });
  expect(left.map(({ id }) => id)).toEqual(['open', 'recent']);
  expect(await desk.get('/retention')).not.toHaveProperty('problem');
});
