import { describe, expect, test } from 'vitest';
import { voteChallenge } from '@/lib/domain/passkeys/signed-vote';
import { heldStep } from '@/lib/domain/run/ballot';
import { Draft, personRef } from '@/lib/domain/run/draft';
import { subjectOf } from '@/lib/domain/run/signatures';
import { chainEvents, GENESIS } from '@/lib/proof/chain';
import { signerOf } from '@/lib/proof/signing';
import { verifyBundle } from '@/lib/proof/verify-bundle';
import { commit } from '@/lib/runtime/commit';
import { consult } from '@/lib/runtime/transact';
import { verifyStore } from '@/lib/services/audit/verify/verify-store';
import { confirmChange } from '@/lib/services/config/changes/decide-change';
import { getChange } from '@/lib/services/config/changes/list-changes';
import { proposeChange } from '@/lib/services/config/changes/propose-change';
import { addUser, removeUser } from '@/lib/services/people/add-user';
import { addPasskey, beginPasskey } from '@/lib/services/people/passkeys/add';
import { removePasskey } from '@/lib/services/people/passkeys/remove';
import { beginPasskeySignIn, signInWithPasskey } from '@/lib/services/people/passkeys/sign-in';
import { resolveSession } from '@/lib/services/people/sessions';
import { decideBatch } from '@/lib/services/review/decide-batch';
import { getBatch } from '@/lib/services/review/get-batch';
import { getCard } from '@/lib/services/review/get-card';
import { addedPasskey, confirmedPasskey, softPasskey } from '../../support/passkeys';
import { useShop } from '../../support/shop';

const shops = useShop({ dueWork: false });
const SIGNED = { approval_policy: { passkey: true, on_reject: 'replan' } };

async function open(changes = { pay: SIGNED, local_held: SIGNED }) {
  const { gate } = shops.node;
  const shop = await shops.open(changes);
  const { tenant, first, auditor } = shop;
  const challengeFor = async ({ who }, { approval_id }) => (await getCard(gate, who, approval_id)).challenge;
  return {
    ...shop,
    gate,
    key: await confirmedPasskey(gate, first.who),
    challengeFor,
    approve: async (person, key, held) =>
      shop.decide(person, held, 'approve', { passkey: key.sign(await challengeFor(person, held)) }),
    faults: async (more = {}) =>
      (await verifyStore(gate, tenant.operator, { tenant: tenant.id, ...more })).faults.map(
        ({ problem }) => problem,
      ),
    bundle: () => auditor.http.get('/runs/r/bundle'),
    async expectReplayed() {
      expect((await auditor.http.post('/runs/r/replay', {})).body).toMatchObject({ identical: true });
    },
  };
}

test.each(['ES256', 'EdDSA', 'RS256'])(
  'a yes that is signed with %s runs, replays and verifies offline',
  async (kind) => {
    const { gate, second, call, approve, settled, bundle, faults, target, expectReplayed } = await open();
    const key = await confirmedPasskey(gate, second.who, kind);
    expect((await approve(second, key, await call('s', 'pay', { amount: 5 }))).status).toBe(200);
    expect(await settled('s')).toMatchObject({ status: 'succeeded' });
    expect(target.effects).toHaveLength(1);

    await gate.sealKeys.rotate();
    const trust = { publicKeys: gate.sealKeys.publicKeys(), signedTools: ['pay'] };
    expect(verifyBundle(JSON.stringify((await bundle()).body), trust).votes).toEqual({
      signed: [
        { seq: 4, tool: 'pay', email: 'second@example.test', fingerprint: key.id, confirmed_by: 'operator' },
      ],
      unsigned: 0,
    });
    expect(await faults({ signed_tools: ['pay'] })).toEqual([]);
    await expectReplayed();
  },
);

test('a signature counts only for its own request and voter, from a confirmed passkey on this site', async () => {
  const { gate, first, second, key, call, decide, challengeFor, agent, target } = await open();
  await agent.http.post('/runs', { run_id: 'other' });
  const held = await call('s', 'pay', { amount: 5 });
  const [same, elsewhere] = [
    await call('t', 'pay', { amount: 5 }),
    await call('s', 'pay', { amount: 5 }, { run: 'other' }),
  ];
  const [unconfirmed, challenge] = [await addedPasskey(gate, first.who), await challengeFor(first, held)];
  for (const [person, passkey, why] of [
    [first, key.sign(await challengeFor(first, same)), 'something else'],
    [first, key.sign(await challengeFor(first, elsewhere)), 'something else'],
    [first, key.sign(await challengeFor(second, held)), 'something else'],
    [first, key.sign(await beginPasskeySignIn(gate)), 'something else'],
    [second, key.sign(await challengeFor(second, held)), 'not a confirmed one'],
    [first, unconfirmed.sign(challenge), 'not a confirmed one'],
    [first, { ...unconfirmed.sign(challenge), credential_id: key.credential_id }, 'does not match'],
    [first, key.sign(challenge, { origin: 'http://localhost:1' }), 'another site'],
    [first, key.sign(challenge, { flags: 0x01 }), 'did not check who'],
  ]) {
    const { status, body } = await decide(person, held, 'approve', { passkey });
    expect([status, body.code, body.detail]).toEqual([403, 'passkey_refused', expect.stringContaining(why)]);
  }
  expect(target.effects).toEqual([]);
});

test('no token, batch, grant or edit gives a yes without a signature, and a no needs none', async () => {
  const shop = await open();
  const { gate, first, key, call, decide, approve, challengeFor, settled, target } = shop;
  const held = await call('s', 'pay', { amount: 5 });
  const { approval_id, action_hash } = held;
  expect((await decide(first, held)).body).toMatchObject({ status: 403, code: 'passkey_required' });
  expect(
    await decideBatch(gate, first.who, { kind: 'approve', members: [{ approval_id, action_hash }] }),
  ).toMatchObject([{ recorded: false, error: 'passkey_required' }]);
  expect(
    (await getBatch(gate, first.who, { tool: 'pay', agent: 'test-agent', context: 'shop' })).members,
  ).toEqual([]);
  const passkey = key.sign(await challengeFor(first, held));
  expect((await decide(first, held, 'approve', { passkey, grant: { minutes: 5 } })).body).toMatchObject({
    code: 'grant_refused',
    why: 'passkey',
  });

  const { body: edited } = await decide(first, held, 'edit', { params: { amount: 4 } });
  expect(edited).toMatchObject({ status: 'pending', passkey_required: true, decisions: [] });
  expect((await decide(first, edited, 'approve', { passkey })).body.code).toBe('passkey_refused');
  expect((await decide(first, await call('t', 'pay', { amount: 6 }), 'reject')).status).toBe(200);
  expect(target.effects).toEqual([]);

  await approve(first, key, edited);
  await settled('s');
  expect(target.effects.map(({ body }) => body)).toEqual([{ amount: 4 }]);
  expect(await shop.faults()).toEqual([]);
  await shop.expectReplayed();
});

test('a stand-in signs with their own passkey, and a request that only the agent asked for needs one too', async () => {
  const changes = { pay: { approval_policy: { passkey: true, groups: ['dba'] } }, note: SIGNED };
  const { gate, tenant, first, key, call, decide, approve, settled, faults, expectReplayed } =
    await open(changes);
  const dba = await tenant.person('dba@example.test', ['approver'], ['dba']);
  const until = new Date(gate.clock.now() + 86_400_000).toISOString();
  await dba.http.post('/absence', { until, stand_in: first.who.email });
  for (const held of [
    await call('s', 'pay', { amount: 5 }),
    await call('t', 'note', {}, { require_approval: true }),
  ]) {
    expect((await decide(first, held)).body.code).toBe('passkey_required');
    await approve(first, key, held);
    expect(await settled(held.step_id)).toMatchObject({ status: 'succeeded' });
  }
  expect(await faults()).toEqual([]);
  await expectReplayed();
});

test('asking for passkeys ends the grants and unsigned requests from before, and ceasing to waits for review', async () => {
  const { gate, tenant, first, call, decide, settled, reconfigure, target, faults, expectReplayed } =
    await open({});
  await decide(first, await call('a', 'pay', { amount: 5 }), 'approve', { grant: { minutes: 30 } });
  await settled('a');
  expect(await call('b', 'pay', { amount: 4 }, { wait: 30 })).toMatchObject({ status: 'succeeded' });
  const earlier = await call('c', 'pay', { amount: 900 });

  const { version } = await reconfigure({ pay: SIGNED });
  expect(await call('d', 'pay', { amount: 3 })).toMatchObject({ status: 'pending' });
  await decide(first, earlier);
  expect(await settled('c')).toMatchObject({ status: 'stale', code: 'signature_needed' });
  expect(target.effects).toHaveLength(2);
  expect(await faults()).toEqual([]);
  await expectReplayed();

  const admin = await tenant.person('admin@example.test', ['admin']);
  const { spec } = (await gate.authorities.current(tenant.id)).policy.tools.get('pay');
  const value = JSON.parse(
    JSON.stringify({ ...spec, approval_policy: { ...spec.approval_policy, passkey: false } }),
  );
  const edits = [{ kind: 'tool', name: 'pay', value }];
  expect(await proposeChange(gate, admin.who, { base_version: version, edits })).toMatchObject({
    status: 'waiting',
    widenings: [{ key: 'approval_policy' }],
  });
});

test('a lost passkey’s waiting vote is void, and the next passkey is confirmed by an admin’s own', async () => {
  const shop = await open();
  const { gate, tenant, first, second, key, call, approve, settled, target } = shop;
  const admin = await tenant.person('admin@example.test', ['admin']);
  const [admins, seconds] = [
    await confirmedPasskey(gate, admin.who),
    await confirmedPasskey(gate, second.who),
  ];
  const held = await call('s', 'pay', { amount: 3000 });
  await approve(first, key, held);
  expect((await second.http.delete(`/passkeys/${key.id}`)).status).toBe(403);
  expect((await admin.http.delete(`/passkeys/${key.id}`)).status).toBe(200);
  await approve(second, seconds, held);
  expect(await settled('s')).toMatchObject({ status: 'stale', code: 'signature_needed' });

  const next = await addedPasskey(gate, first.who);
  const { signing } = await getChange(gate, admin.who, next.change_id);
  expect((await admin.http.post(`/changes/${next.change_id}/confirm`, {})).body.code).toBe(
    'passkey_required',
  );
  await expect(confirmChange(gate, admin.who, next.change_id, admins.sign('other'))).rejects.toThrow(
    'something else',
  );
  await confirmChange(gate, admin.who, next.change_id, admins.sign(signing.challenge));
  await approve(first, next, await call('t', 'pay', { amount: 5 }));
  await settled('t');
  expect(target.effects).toHaveLength(1);
  expect(verifyBundle(JSON.stringify((await shop.bundle()).body)).votes.signed.at(-1)).toMatchObject({
    fingerprint: next.id,
    confirmed_by: 'admin@example.test',
  });
  const logged = (await admin.http.get('/audit/administration')).body.items.map(
    ({ event_type }) => event_type,
  );
  expect(logged).toEqual(expect.arrayContaining(['passkey_added', 'passkey_confirmed', 'passkey_removed']));
  expect(await shop.faults()).toEqual([]);
  await shop.expectReplayed();
});

describe('the database’s owner', () => {
  /** Appends an approval with a sound chain and every table to match, as someone who has read the source could. */
  function writeYes({ gate, tenant, first }, step_id, signatureFor?) {
    const ref = { tenantId: tenant.id, runId: 'r' };
    return consult(gate, ref, [step_id], (basis, facts) => {
      const draft = new Draft('r', basis.run, facts);
      const step = heldStep(draft, step_id);
      const [{ approval_id }, person] = [step.approval, personRef(first.who)];
      const passkey = signatureFor?.(voteChallenge(subjectOf(tenant.id, 'r', step), person.user_id));
      const vote = { approval_id, kind: 'approve', action_hash: step.action_hash, person, passkey };
      if (passkey !== 'no vote') draft.emit(`user:${person.email}`, 'approval_vote', step_id, vote);
      draft.emit('gate', 'approval_granted', step_id, { approval_id, valid_until: draft.after(60_000) });
      return commit(gate, ref, basis, facts, { draft });
    });
  }

  /** Changes the run's events, and works out every hash again. */
  async function rewrite({ gate, tenant }, change) {
    const stream = { tenant_id: tenant.id, stream_id: 'run:r' };
    const stored = await gate.db.prisma.event.findMany({ where: stream, orderBy: { seq: 'asc' } });
    const drafts = stored.map(({ body }) => ({ ...change(JSON.parse(body)) }));
    for (const draft of drafts) delete draft.prev_hash;
    const { rows, next } = chainEvents({ ...stream, run_id: 'r' }, { seq: 0, head: GENESIS }, drafts);
    await gate.db.prisma.$transaction(async (tx) => {
      await tx.$executeRawUnsafe('SET LOCAL session_replication_role = replica');
      await tx.event.deleteMany({ where: stream });
      await tx.event.createMany({ data: rows.map((row) => ({ ...stream, ...row })) });
      await tx.stream.updateMany({ where: stream, data: next });
    });
  }

  const enrolmentOf = async ({ gate }, { id }) =>
    JSON.parse((await gate.db.prisma.passkey.findUnique({ where: { id } })).enrolment);

  test('can write an unsigned yes, which only a reader who expects signatures finds', async () => {
    const shop = await open({});
    await shop.call('s', 'local_held');
    await writeYes(shop, 's');
    expect(await shop.faults()).toEqual([]);
    const text = JSON.stringify((await shop.bundle()).body);
    expect(verifyBundle(text).votes).toEqual({ signed: [], unsigned: 1 });
    expect(() => verifyBundle(text, { signedTools: ['local_held'] })).toThrow('has no passkey’s signature');

    await shop.call('t', 'local');
    expect(await shop.faults({ signed_tools: ['local'] })).toEqual([
      expect.stringContaining('went ahead with 0 of the 1'),
    ]);
  });

  test.each([
    ['no signature', 'has no passkey’s signature', () => undefined],
    ['no vote', 'went ahead with 0 of the 1', () => () => 'no vote'],
    [
      'a key of their own under the voter’s enrolment',
      'does not match the passkey',
      async (shop) => {
        const enrolment = await enrolmentOf(shop, shop.key);
        return (challenge) => ({ ...softPasskey(shop.gate).sign(challenge), enrolment });
      },
    ],
    [
      'an enrolment of their own making',
      'the gate never confirmed',
      async (shop) => {
        const [own, { signature: _, ...real }] = [softPasskey(shop.gate), await enrolmentOf(shop, shop.key)];
        const said = { ...real, public_key: own.public_key };
        const enrolment = { ...said, signature: signerOf('1'.repeat(64)).sign(said) };
        return (challenge) => ({ ...own.sign(challenge), enrolment });
      },
    ],
    [
      'their own confirmed passkey',
      'someone else’s',
      async (shop) => {
        const own = await confirmedPasskey(shop.gate, shop.second.who);
        const enrolment = await enrolmentOf(shop, own);
        return (challenge) => ({ ...own.sign(challenge), enrolment });
      },
    ],
    [
      'the voter’s signature of the same call in another step',
      'signs something else',
      async (shop) => {
        await shop.approve(shop.first, shop.key, await shop.call('earlier', 'local_held'));
        const { payload } = (await shop.events()).find(({ event_type }) => event_type === 'approval_vote');
        return () => payload.passkey;
      },
    ],
  ])('cannot forge a yes with %s', async (_, problem, prepare) => {
    const shop = await open();
    const signatureFor = await prepare(shop);
    await shop.call('s', 'local_held');
    await writeYes(shop, 's', signatureFor);
    expect(await shop.read('s')).toMatchObject({ status: 'approved' });
    expect(await shop.faults()).toEqual([expect.stringContaining(problem)]);
    expect((await shop.bundle()).body.detail).toContain(problem);
  });

  test.each([
    [
      'the parameters under a signature',
      'signs something else',
      (payload, other) => {
        if (payload.tool === 'local_held') payload.params_digest = other;
      },
    ],
    [
      'the signature and the mark that asks for it',
      'has no passkey’s signature',
      (payload) => delete payload.passkey,
    ],
  ])('cannot change %s by rebuilding the chain', async (_, problem, change) => {
    const shop = await open();
    await shop.call('other', 'local', { amount: 900 });
    await shop.approve(shop.first, shop.key, await shop.call('s', 'local_held', { amount: 5 }));
    await rewrite(shop, (event) => event);
    expect(await shop.faults()).toEqual([]);
    const { params_digest } = (await shop.events())[1].payload;
    await rewrite(shop, (event) => (change(event.payload, params_digest), event));
    expect(await shop.faults()).toEqual([expect.stringContaining(problem)]);
  });

  test('cannot have the gate take a passkey that was confirmed or swapped by hand', async () => {
    const shop = await open();
    const { gate, tenant, first, key, call, approve } = shop;
    const { passkey, configChange } = gate.db.prisma;
    const [real, own] = [await addedPasskey(gate, first.who), await addedPasskey(gate, first.who)];
    const { edits } = await configChange.findFirst({ where: { change_id: own.change_id } });
    await configChange.updateMany({ where: { change_id: real.change_id }, data: { edits } });
    await expect(confirmChange(gate, tenant.operator, real.change_id)).rejects.toThrow(
      'no longer the passkey',
    );

    const enrolment = JSON.stringify({ ...(await enrolmentOf(shop, key)), public_key: own.public_key });
    await passkey.update({ where: { id: own.id }, data: { enrolment } });
    await tenant.person('another@example.test', ['auditor']);
    expect((await approve(first, own, await call('s', 'pay', { amount: 5 }))).body.code).toBe(
      'passkey_refused',
    );
  });
});

describe('signing in', () => {
  const enter = async (key) =>
    signInWithPasskey(shops.node.gate, key.sign(await beginPasskeySignIn(shops.node.gate)));

  test('takes each fresh challenge once, and keeps when an admin gave the way in', async () => {
    const { gate, second } = await open();
    const given = { given_by: 'user:admin@example.test', given_at: '2026-01-01T00:00:00.000Z' };
    const key = await addedPasskey(gate, { ...second.who, signIn: { by: 'password', ...given } });
    const answer = key.sign(await beginPasskeySignIn(gate));
    const session = await signInWithPasskey(gate, answer);
    expect(await resolveSession(gate, session)).toMatchObject({
      email: 'second@example.test',
      signIn: { by: 'passkey', ...given },
    });
    expect(await signInWithPasskey(gate, answer)).toBeUndefined();
    expect(
      await signInWithPasskey(gate, key.sign((await beginPasskey(gate, second.who)).challenge)),
    ).toBeUndefined();
    expect(
      await enter({
        sign: (asked) => ({ ...softPasskey(gate).sign(asked), credential_id: key.credential_id }),
      }),
    ).toBeUndefined();
    const old = await beginPasskeySignIn(gate);
    await shops.passMinutes(6);
    expect(await signInWithPasskey(gate, key.sign(old))).toBeUndefined();

    await removePasskey(gate, second.who, { id: key.id });
    expect([await resolveSession(gate, session), await enter(key)]).toEqual([undefined, undefined]);
    expect(
      (await getChange(gate, { kind: 'operator', tenantId: second.who.tenantId }, key.change_id)).status,
    ).toBe('withdrawn');
  });

  test('is no way around single sign-on, a new password or removal', async () => {
    const { gate, tenant, first, key, faults } = await open();
    const { email } = first.who;
    expect(await enter(await addedPasskey(gate, { ...first.who, signIn: { by: 'sso' } }))).toBeUndefined();
    const unconfirmed = await addedPasskey(gate, first.who);
    await addUser(gate, tenant.operator, { email, roles: ['approver'], password: 'a new long password' });
    expect([await enter(unconfirmed), await enter(key)]).toEqual([undefined, expect.any(String)]);
    await removeUser(gate, tenant.operator, { email });
    await tenant.person(email, ['approver']);
    expect(await enter(key)).toBeUndefined();
    expect(await faults()).toEqual([]);
  });

  test('a passkey is added once, by whoever was challenged, and with no maker’s certificate', async () => {
    const { gate, first, second } = await open();
    const [device, { challenge }] = [softPasskey(gate), await beginPasskey(gate, first.who)];
    const add = ({ who }, fmt?) => addPasskey(gate, who, { name: 'Phone', ...device.create(challenge, fmt) });
    await expect(add(second)).rejects.toMatchObject({ code: 'passkey_refused' });
    await expect(add(first, 'android-safetynet')).rejects.toThrow('certificate');
    await add(first);
    await expect(add(first)).rejects.toMatchObject({ code: 'already_exists' });
  });
});
