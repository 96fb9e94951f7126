import { afterAll, expect, test } from 'vitest';
import { startGate } from '@/e2e/support/gate';
import { recordedTenant, recordRun, takeNote } from '@/e2e/support/proof';
import { sha256 } from '@/lib/core/hash';
import { sealTenant } from '@/lib/log/seals/seal-tenant';
import { checkEventProof } from '@/lib/proof/event-proof';
import { signerOf } from '@/lib/proof/signing';
import { verifyBundle } from '@/lib/proof/verify-bundle';
import { replayRun } from '@/lib/replay/replay-run';

const node = await startGate({ dueWork: false });
afterAll(() => node.close());

const { id, agent, auditor, person } = await recordedTenant(node);
const other = await recordedTenant(node);
const publicKeys = node.gate.sealKeys.publicKeys();
const bundleOf = async (run, query = '') => (await auditor.http.get(`/runs/${run}/bundle${query}`)).body;
const text = JSON.stringify(await bundleOf('b'));
const seal = async (tenant = id) => (await sealTenant(node.gate, tenant)).seal;

test('a bundle verifies and replays by itself, and says whether a trusted key signed it', () => {
  const bundle = verifyBundle(text, { publicKeys });
  expect(bundle).toMatchObject({ tenant_id: id, run_id: 'b', trusted_key: true, events: { length: 4 } });
  expect([...bundle.blobs.values()]).toContain('{"goal":"Take a note\\u0000 仓库"}');
  expect(replayRun(bundle)).toMatchObject({ identical: true });
  expect(verifyBundle(text).trusted_key).toBe(false);
  const stranger = signerOf('ab'.repeat(32)).public_key;
  expect(() => verifyBundle(text, { publicKeys: [stranger] })).toThrow('is not from this installation');
});

test('a bundle names no other run or tenant, and only auditors and admins get one', async () => {
  for (const foreign of [other.id, 'run:a', 'run:c']) expect(text).not.toContain(foreign);
  const approver = await person('approver@example.com', ['approver']);
  expect((await approver.http.get('/runs/b/bundle')).status).toBe(403);
  expect((await auditor.http.get('/runs/none/bundle')).status).toBe(404);
  expect((await auditor.http.get('/runs/b/bundle?seal=99999999999')).status).toBe(400);
  expect((await auditor.http.get('/runs/b/bundle?seal=9999')).status).toBe(404);
});

test('a bundle that is cut off anywhere says so', () => {
  for (let length = 0; length < text.length; length += 37) {
    expect(() => verifyBundle(text.slice(0, length))).toThrow('is cut off');
  }
});

test('no character of a bundle can be changed unnoticed', () => {
  for (let at = 0; at < text.length; at += 7) {
    const changed = text.slice(0, at) + (text[at] === '1' ? '2' : '1') + text.slice(at + 1);
    expect(() => verifyBundle(changed), `at ${at}`).toThrow(expect.objectContaining({ name: 'ProofError' }));
  }
});

function rehash(bundle) {
  bundle.events[1] = bundle.events[1].replace('agent:', 'user:');
  for (const at of [2, 3]) {
    bundle.events[at] = bundle.events[at].replace(/(?<="prev_hash":")\w+/, sha256(bundle.events[at - 1]));
  }
}

test.each([
  [
    'a changed event',
    (b) => (b.events[1] = b.events[1].replace('agent:', 'user:')),
    'event 2 does not match',
  ],
  ['a changed and rehashed chain', rehash, 'event 4 is not the head that was signed'],
  ['a removed event', (b) => b.events.splice(1, 1), 'event 2 is missing or out of order'],
  ['a cut tail', (b) => b.events.pop(), 'it holds 3 events, and the run had 4'],
  ['a changed blob', (b) => (b.blobs[0].content = '1'), 'does not match its digest'],
  ['a removed blob', (b) => b.blobs.pop(), 'no erasure accounts for it'],
  [
    'a removed blob with a made-up erasure',
    (b) =>
      b.erasures.push({ digest: b.blobs.pop().digest, erased_at: b.seal.sealed_at, actor: 'a', reason: 'r' }),
    'its list of erasures',
  ],
  ['a changed configuration', (b) => (b.configs[0].config += ' '), 'its configuration'],
  ['a changed path', (b) => b.inclusion.path.reverse(), 'is not the one that seal 1 holds'],
  ['a missing part', (b) => delete b.seal, 'seal is malformed'],
  [
    'a newer format',
    (b) => Object.assign(b, { version: 3, events: null }),
    'format version 3, which is newer',
  ],
  ['another kind of file', (b) => (b.format = 'trisluice.seal'), 'This is not a bundle'],
])('it names %s', (_, change, words) => {
  const bundle = JSON.parse(text);
  change(bundle);
  expect(() => verifyBundle(JSON.stringify(bundle))).toThrow(words);
});

test('a bundle is checked against a kept seal, however old, and says whether that holds the run', async () => {
  const before = await seal();
  await recordRun(agent, 'kept');
  await seal();
  await recordRun(agent, 'next');
  const kept = await seal();
  await agent.http.post('/runs', { run_id: 'busy' });
  for (let turn = 0; turn < 21; turn++) await takeNote(agent, 'busy', `s${turn}`).then(() => seal());
  const check = async (one, query = `?seal=${one.number}`) =>
    verifyBundle(JSON.stringify(await bundleOf('kept', query)), { seals: [one] }).kept_seal;

  expect(await check(kept)).toMatchObject({ number: kept.number, covers: true });
  expect(await check(before)).toMatchObject({ number: before.number, covers: false });
  await expect(check(kept, '')).rejects.toThrow('holds no link');
  await expect(check({ ...kept, root: before.root })).rejects.toThrow(`contradicts kept seal ${kept.number}`);
  await expect(check(await seal(other.id), '')).rejects.toThrow('another tenant');
});

test('events are proven to the seal that first held them, with no content', async () => {
  await agent.http.post('/runs', { run_id: 'proven' });
  await takeNote(agent, 'proven', 'first');
  await takeNote(agent, 'proven', 'second');
  const first = await seal();
  await takeNote(agent, 'proven', 'third');
  const prove = (seqs) => auditor.http.post('/runs/proven/proof', { seqs });

  const { body: proof } = await prove([3, 2]);
  const { events } = checkEventProof(proof, { publicKeys, seals: [first] });
  expect(events.map(({ seq }) => seq)).toEqual([2, 3, 4, 5]);
  expect(JSON.stringify(proof)).not.toMatch(/hello|noted/);
  const forged = { ...proof, events: proof.events.with(0, proof.events[0].replace('note', 'pay')) };
  expect(() => checkEventProof(forged)).toThrow('event 2 does not match');
  expect((await prove([7])).body.seal.number).toBe(first.number + 1);
  expect((await prove([8])).status).toBe(404);
});

test('a run says how far it is verified and sealed, and a damaged one is not exported', async () => {
  const { agent, auditor, tamper } = other;
  const integrity = async () => (await auditor.http.get('/runs/r/integrity')).body;
  await agent.http.post('/runs', { run_id: 'r' });
  expect(await integrity()).toEqual({ events: 1, verified_to: 1, sealed_to: 0 });
  await takeNote(agent, 'r', 'one');
  const { number } = await seal(other.id);
  await takeNote(agent, 'r', 'two');
  expect(await integrity()).toMatchObject({ events: 5, verified_to: 5, sealed_to: 3, seal: { number } });

  await tamper(
    `UPDATE events SET body = body || ' ' WHERE tenant_id = TENANT AND stream_id = 'run:r' AND seq = 4`,
  );
  expect(await integrity()).toMatchObject({ verified_to: 3, sealed_to: 3, fault: { seq: 4 } });
  expect(await auditor.http.get('/runs/r/bundle')).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('at event 4') },
  });
});

test('half of a surrogate pair does not pass for the U+FFFD that it would be hashed as', async () => {
  await agent.http.post('/runs', { run_id: 'odd' });
  await agent.http.post('/runs/odd/records', { step_id: 's', type: 'read', name: '\ufffd' });
  const odd = JSON.stringify(await bundleOf('odd'));
  expect(verifyBundle(odd).events).toHaveLength(2);
  expect(() => verifyBundle(odd.replace('\ufffd', '\\ud800'))).toThrow(
    'events.1 holds half of a surrogate pair',
  );
  expect(() => verifyBundle(odd.replace('"config":"', '$&\\ud800'))).toThrow('configs.0.config holds half');
});

test('a kept seal with a number that no column holds is refused by name', async () => {
  const seals = [{ ...JSON.parse(text).seal, number: 2 ** 31 }];
  expect((await auditor.http.post('/verify', { seals })).body).toMatchObject({
    status: 400,
    issues: [{ path: ['seals', 0, 'number'] }],
  });
});
