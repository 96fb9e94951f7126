import { afterAll, beforeAll, expect, test } from 'vitest';
import { nameOf, ROUTE_BOUNDS } from '@/scripts/docs/bounds';
import { onWire, send } from '../../support/fuzz/send';
import { INCIDENT, validRequests } from '../../support/fuzz/valid-requests';
import { openWorld } from '../../support/fuzz/world';

let world, valid;
beforeAll(async () => {
  world = await openWorld();
  valid = validRequests(world);
});
afterAll(() => world.close());

/** Three bytes a character, and no repeats to compress: the most that an index could be asked to hold. */
const dense = (length) =>
  Array.from({ length }, (_, n) => String.fromCharCode(0x4e00 + ((n * n * 31 + n) % 20_000))).join('');

function textOf({ pattern = '' }, length, sample = '') {
  if (pattern.includes('@')) return '@example.test'.padStart(length, 'a');
  if (sample.startsWith('http')) return sample.padEnd(length, 'a');
  return new RegExp(pattern, 'u').test('仓') ? dense(length) : 'a'.repeat(length);
}

function valueOf({ keyword, field }, size, sample) {
  if (keyword === 'maxLength') return textOf(field, size, sample);
  return keyword === 'maximum' ? size : Array(size).fill(sample?.[0] ?? textOf(field.items, 20));
}

function withValue(holder, [part, ...rest], make) {
  const copy = typeof part === 'number' ? [...(holder ?? [])] : { ...holder };
  copy[part] = rest.length > 0 ? withValue(copy[part], rest, make) : make(copy[part]);
  return copy;
}

const ENDED = { endings: [{ run_id: 'r', use_id: 'u', how: 'refused' }] };

/** What else must hold for a body's field to reach its bound. */
const COMPANIONS = {
  endings: ENDED,
  'endings[].run_id': ENDED,
  'endings[].use_id': ENDED,
  run_id: { checks: undefined },
  threshold: { kind: 'old_unknown' },
  secret: { kind: 'slack' },
  'seen.groups': { seen: { roles: ['approver'] } },
  'seen.groups[]': { seen: { roles: ['approver'] } },
  'edits[].name': { edits: [{ kind: 'tool', name: 'a', value: null }] },
};

/** No filler means anything in these fields. At its bound, one gets as far as being refused for that. */
const REFUSED_FOR = [
  [/^checks\..*\.tool$/, 'there is no tool'],
  [/^checks\..*\.(when|that)$/, 'does not compile'],
  [/^cases$/, 'must not repeat a name'],
  [/^stand_in$/, 'must be another person'],
];

const ASSERTION = { credential_id: 'a', authenticator_data: 'a', client_data: 'a', signature: 'a' };

/** A valid body of the union's branch that has the field. */
function branchOf(body, { path, when }) {
  if (when.part) return { ...body, ...when, content: INCIDENT[when.part] };
  if (path[0] === 'passkey') return { kind: 'approve', action_hash: body.action_hash, passkey: ASSERTION };
  if (path.length > 1 || Object.keys(when).length === 0) return body;
  const { then: _then, params: _params, ...common } = body;
  return {
    ...common,
    ...when,
    ...(when.kind === 'edit' && { params: { amount: 2, payee: 'a' } }),
    ...(when.scope === 'tenant' && { name: '' }),
  };
}

test.each(ROUTE_BOUNDS)(
  '%s takes each field at its bound, and names one that is past it',
  async (route, bounds) => {
    const part = route.startsWith('POST') ? 'body' : 'query';
    // A cursor is only ever one that the gate gave out.
    for (const bound of bounds.filter(({ path }) => path[0] !== 'cursor')) {
      const request = await valid[route]();
      if (nameOf(bound).endsWith('evidence[]'))
        await world.post('agent', `/runs/${request.at.run}/records`, {
          step_id: 'a'.repeat(bound.most),
          type: 'clock',
        });
      const ask = (size) => {
        const given = withValue(
          { ...branchOf(request[part], bound), ...(part === 'body' && COMPANIONS[nameOf(bound)]) },
          bound.path,
          (sample) => valueOf(bound, size, sample),
        );
        const at =
          route.includes(`:${bound.path[0]}`) && part === 'query' ? { ...request.at, ...given } : request.at;
        return send(world, onWire(world, route, { ...request, at, [part]: given }));
      };
      const name = bound.path.filter((each) => each !== 'content').join('.');
      const past = await ask(bound.most + 1);
      expect.soft(past.status, nameOf(bound)).toBe(400);
      expect
        .soft(
          past.problem?.issues?.find(({ path }) => path.join('.') === name)?.message,
          `${name}: ${past.text.slice(0, 200)}`,
        )
        .toContain(String(bound.most));
      // A name of that length may be of nothing that exists, which is another refusal.
      const at = await ask(bound.most);
      const [, refusal] = REFUSED_FOR.find(([field]) => field.test(name)) ?? [];
      // No filler is a signature, so one that is within its bound gets as far as being checked.
      if (bound.path[0] === 'passkey') expect.soft(at.problem?.code, name).toBe('passkey_refused');
      else if (refusal) expect.soft(at.text, name).toContain(refusal);
      else expect.soft([200, 404, 409], `${name}: ${at.text.slice(0, 200)}`).toContain(at.status);
    }
    if (/^POST \/(changes|servers|stops)/.test(route)) await world.restore();
    expect(world.errors.splice(0)).toEqual([]);
  },
);
