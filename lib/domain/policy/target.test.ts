import { describe, expect, it } from 'vitest';
import { policyWith } from '@/e2e/support/policy';
import { describeCall, referenceOf } from './describe';
import { judgeTarget, targetRead } from './target';

const reader = {
  tool: 'get',
  action: 'read',
  param_constraints: { id: { pattern: '^A' } },
  executor: { kind: 'http', url: 'https://erp.test/{id}' },
};
const read = { tool: 'get', params: { id: 'params.sku' } };
const setUp = (target = {}, tool = {}) =>
  policyWith({ target: { read, ...target }, ...tool }, { others: [reader] });
const ok = (resultJson) => ({ status: 'succeeded', resultJson, httpStatus: 200 });
const stateOf = (target, outcome) => {
  const { tool, call } = setUp(target);
  return judgeTarget(tool, call({ n: 5 }), outcome);
};

describe('the read of a target', () => {
  it('uses a tool that the context need not list', () => {
    const { policy, tool, call } = setUp();
    expect(targetRead(policy, tool, call({ sku: 'A1' }))).toEqual({
      tool: policy.tools.get('get'),
      params: { id: 'A1' },
    });
  });

  it.each([[{}], [{ sku: 'B1' }]])(
    'is refused for %j, which that tool could not be called with',
    (params) => {
      const { policy, tool, call } = setUp();
      expect(targetRead(policy, tool, call(params))).toMatchObject({ code: 'target_unreadable' });
    },
  );

  it('never crosses into another environment', () => {
    const others = [{ ...reader, environments: ['staging'] }];
    expect(() => policyWith({ target: { read } }, { others })).toThrow(
      /is not available in prod, where this tool is/,
    );
  });

  it('is not needed by a tool with no target', () => {
    const { policy, tool, call } = policyWith({});
    expect(targetRead(policy, tool, call())).toBeUndefined();
  });
});

describe('a target’s version', () => {
  it.each([
    ['{"a":1,"b":2}', '{"b": 2, "a": 1.0}', true],
    ['{"a":1}', '{"a":2}', false],
    ['{"v":9007199254740992}', '{"v":9007199254740993}', false],
    ['{"v":"\\ud800","w":1e999}', '{"v":"\\ud800","w":1e999}', true],
    ['{"content":[],"_meta":{"t":1}}', '{"content":[],"_meta":{"t":2}}', true],
  ])('for %s and %s is the same: %s', (first, second, same) => {
    const [a, b] = [stateOf({}, ok(first)), stateOf({}, ok(second))];
    expect([a.state, b.state, a.version === b.version]).toEqual(['present', 'present', same]);
  });

  it('can be one field of its state', () => {
    expect(stateOf({ version: 'current.rev' }, ok('{"rev":3}'))).toMatchObject({
      version: 3,
      current: { rev: 3 },
    });
  });
});

describe('a target', () => {
  const missingFile = JSON.stringify({
    isError: true,
    content: [{ type: 'text', text: 'ENOENT: no such file' }],
  });
  const refused = { status: 'failed', code: 'target_error' };

  it.each([
    [{ absent_when: 'status == 404' }, { ...refused, httpStatus: 404 }, 'absent'],
    [{ absent_when: 'status == 404' }, { ...refused, httpStatus: 500 }, 'unreadable'],
    [{ absent_when: 'error.contains("ENOENT")' }, { ...refused, resultJson: missingFile }, 'absent'],
    [{ absent_when: 'error.contains("ENOENT")' }, ok('"ENOENT"'), 'present'],
    [{ absent_when: 'size(result) == 0' }, ok('[]'), 'absent'],
    [{ absent_when: 'status != 200' }, { status: 'failed', code: 'timeout' }, 'unreadable'],
    [{ absent_when: 'result.gone' }, ok('{}'), 'unreadable'],
    [{}, { ...refused, httpStatus: 404 }, 'unreadable'],
    [{}, { ...ok('"abc"'), cut: true }, 'unreadable'],
    [{ version: 'current.rev' }, ok('{}'), 'unreadable'],
    [{ version: 'current.rev' }, ok('{"rev":null}'), 'unreadable'],
  ])('with %j and the outcome %j is %s', (target, outcome, state) => {
    expect(stateOf(target, outcome).state).toBe(state);
  });

  it('fails each precondition that is false or cannot be evaluated', () => {
    const preconditions = [
      { check: 'current.free >= params.n', message: 'No room.' },
      { check: 'current.free > 0', message: 'Full.' },
      { check: 'current.open', message: 'Closed.' },
    ];
    expect(stateOf({ preconditions }, ok('{"free":4}')).failed).toEqual([
      'No room.',
      expect.stringMatching(/^Closed\. \(The check could not be evaluated/),
    ]);
  });
});

describe('the description of a call', () => {
  const { tool, call } = setUp(
    { before: { n: 'current.n' }, summary: ['Holds {{current.n}}'] },
    {
      side_effects: ['Sets {{params.sku}} to {{params.n}}', 'Was {{current.n}}'],
      affected_count: 'params.n',
      reference: 'params.sku',
      suggest: { n: 'current.n * 2' },
    },
  );
  const asked = call({ sku: 'A1', n: 5 });

  it('draws on the parameters and the target', () => {
    expect(
      describeCall(tool, asked, { state: 'present', current: { n: 3 }, version: 1, failed: [] }),
    ).toStrictEqual({
      side_effects: ['Sets A1 to 5', 'Was 3'],
      affected_count: 5,
      reference: 'A1',
      suggested: { n: 6 },
      before: { n: 3 },
      target_summary: ['Holds 3'],
    });
  });

  it('has nothing before an absent target', () => {
    const description = describeCall(tool, asked, {
      state: 'absent',
      current: null,
      version: null,
      failed: [],
    });
    expect([description.before, description.target_summary]).toEqual([{ n: null }, undefined]);
  });

  it('marks the holes that fail, and leaves out the values that do', () => {
    expect(describeCall(tool, call({ n: 'many' }), { state: 'unreadable', reason: 'Down.' })).toStrictEqual({
      side_effects: ['Sets ⟦params.sku?⟧ to many', 'Was ⟦current.n?⟧'],
    });
  });

  it.each([
    [42, '42'],
    ['a\0b', 'a\uFFFDb'],
    ['x'.repeat(9000), 'x'.repeat(200)],
    [null, undefined],
  ])('gives a reference that a column can hold (%#)', (sku, reference) => {
    expect(referenceOf(tool, call({ sku }))).toBe(reference);
  });
});
