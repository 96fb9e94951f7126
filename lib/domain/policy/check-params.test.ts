import { describe, expect, it } from 'vitest';
import { policyWith } from '@/e2e/support/policy';

const withSchema = (input_schema) => policyWith({ input_schema }).judge;
const passes = (verdict) => verdict.decision === 'allow';

describe('the schema', () => {
  it('names each wrong field, and what would do there', () => {
    const judge = withSchema({
      properties: { sku: {}, lines: { items: { properties: { unit: { enum: ['kg', 'box'] } } } } },
      required: ['sku'],
      additionalProperties: false,
    });
    const verdict = judge({ lines: [{ unit: 'ton' }], force: true });
    expect(verdict).toMatchObject({
      code: 'invalid_params',
      reason: expect.stringContaining('"sku" is required'),
    });
    expect(verdict.issues).toEqual([
      { path: ['sku'], message: 'is required', kind: 'required' },
      { path: ['force'], message: 'is not accepted here, so leave it out', kind: 'not_accepted' },
      {
        path: ['lines', 0, 'unit'],
        message: 'must be one of "kg", "box"',
        kind: 'one_of',
        values: { values: '"kg", "box"' },
      },
    ]);
  });

  it('neither coerces nor fills a parameter', () => {
    const judge = withSchema({ properties: { n: { type: 'integer' }, mode: { default: 'safe' } } });
    const params = { n: 5 };
    expect([passes(judge({ n: '5' })), passes(judge(params))]).toEqual([false, true]);
    expect(params).toEqual({ n: 5 });
  });

  it('takes nothing from a prototype, and `__proto__` as a name like any other', () => {
    expect(withSchema({ required: ['toString'] })({}).code).toBe('invalid_params');
    const smuggled = JSON.parse('{"__proto__": {"n": 1}}');
    expect(withSchema({ required: ['n'] })(smuggled).code).toBe('invalid_params');
    expect(withSchema({ properties: { n: {} }, additionalProperties: false })(smuggled).code).toBe(
      'invalid_params',
    );
  });

  it.each([
    [{ items: [{ type: 'string' }] }, ['a'], [1]],
    [{ prefixItems: [{ type: 'string' }] }, ['a'], [1]],
    [{ format: 'date' }, '2026-02-28', '2026-02-30'],
    [
      { uniqueItems: true },
      [{ a: 1 }, { a: '1' }],
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
    [{ pattern: '^(a+)+$' }, 'aaa', `${'a'.repeat(5000)}!`],
    [{ pattern: '^(?!tmp)' }, 'data', 'tmp1'],
    [{ not: { pattern: '^(?=x)' } }, 'a', 'x'.repeat(1001)],
    [{ pattern: '^(?!\\s*$)' }, 'x'.repeat(5000), ' \u3000'],
    [{ pattern: '^(?!-)([a-z0-9]+-?)+$' }, 'web-01', `${'a'.repeat(30)}!`],
    [{ pattern: '^.+$' }, 'one line', 'one\rtwo'],
    [{ pattern: '^\\S+$' }, '仓库', 'a\u3000b'],
    [{ pattern: '^[^\\s,]+\\-\\d$' }, 'a-1', 'a\u00a0b-1'],
    [{ pattern: '(?i)^[[:alpha:]]\\S\\z' }, 'Ab', 'A\u3000'],
    [{ multipleOf: 0.01 }, 19.99, 19.991],
    [{ multipleOf: 0.1 }, -0.3, 0.30000000000000004],
    [{ multipleOf: 1e-8 }, 1.1e-7, 1.11e-7],
    [{ multipleOf: 3 }, 3e21, 1e21],
  ])('%j accepts %j and refuses another', (v, good, bad) => {
    const judge = withSchema({ properties: { v } });
    expect([judge({ v: good }).code, judge({ v: bad }).code]).toEqual([undefined, 'invalid_params']);
  });

  it('keeps two patterns apart, and two tools with one `$id`', () => {
    const schema = { $id: 'urn:acme:order', properties: { a: { pattern: '^a$' }, b: { pattern: '^b$' } } };
    const others = [{ tool: 'u', input_schema: { $id: 'urn:acme:order' }, executor: { kind: 'agent' } }];
    const { judge } = policyWith({ input_schema: schema }, { others });
    expect([passes(judge({ a: 'a', b: 'b' })), passes(judge({ a: 'a', b: 'a' }))]).toEqual([true, false]);
  });

  it('bounds its answer, however much is wrong', () => {
    const verdict = withSchema({ properties: { xs: { items: { type: 'string' } } } })({
      xs: Array(5000).fill(1),
    });
    expect(verdict.issues).toHaveLength(10);
  });
});

describe('a constraint', () => {
  it.each([
    [{ min: 1, max: 10 }, [1, 10, 2.5], [0, 10.01, '5', null, true, [5], undefined]],
    [{ max: 10, optional: true }, [undefined, 3], [null, 11]],
    [{ one_of: ['A', 1, null] }, ['A', 1, null], ['a', '1', ['A'], {}]],
    [{ pattern: '^PO-\\d+$' }, ['PO-1'], ['PO-1\nx', 'xPO-1', 1]],
    [{ max_items: 2, one_of: ['A'] }, [[], ['A', 'A']], [['A', 'A', 'A'], ['A', 'B'], [['A']], 'A']],
    [
      { path_under: '/srv/data' },
      ['/srv/data', '/srv/data/', '/srv/data/a/b', '/srv//data/./a', '/srv/data/..a'],
      [
        '/srv/data2/a',
        '/srv/data/../x',
        '/srv/data/link/../a',
        '/srv/data/..\\x',
        'srv/data/a',
        '',
        '~/a',
        '/srv',
        '/srv/data/a\0',
        7,
      ],
    ],
    [{ path_under: ['/a/', '/b'], max_items: 9 }, [['/a/x', '/b/y']], [['/a/x', '/c/y']]],
    [{ path_under: '/' }, ['/x'], ['x', '']],
  ])('%j lets through only what fits', (v, good, bad) => {
    const { judge } = policyWith({ param_constraints: { v } });
    const codeOf = (value) => judge(value === undefined ? {} : { v: value }).code;
    expect(good.map(codeOf)).toEqual(good.map(() => undefined));
    expect(bad.map(codeOf)).toEqual(bad.map(() => 'constraint_violated'));
  });

  it('holds for each item of what the schema calls a list', () => {
    const { judge } = policyWith({
      input_schema: { properties: { paths: { anyOf: [{ type: 'array' }, { type: 'null' }] } } },
      param_constraints: { paths: { path_under: '/srv' } },
    });
    expect(passes(judge({ paths: ['/srv/a'] }))).toBe(true);
    expect(judge({ paths: ['/srv/a', '/etc/b'] }).issues).toEqual([
      { path: ['paths', 1], message: 'must be an absolute path under /srv' },
    ]);
  });
});

describe('a hole in a URL', () => {
  const executor = { kind: 'http', url: 'https://erp.test/orders/{id}?q={q}' };
  const { judge } = policyWith({ executor }, { context: { network_egress: { allow: ['erp.test'] } } });

  it.each([[{}], [{ id: '' }], [{ id: '.' }], [{ id: '..' }], [{ id: null }], [{ id: [1] }]])(
    'cannot be filled by %j',
    (params) => {
      expect(judge({ q: 'x', ...params })).toMatchObject({
        code: 'invalid_params',
        issues: [{ path: ['id'] }],
      });
    },
  );

  it('takes any text in the query', () => {
    expect(passes(judge({ id: 'a/b', q: '' }))).toBe(true);
  });
});
