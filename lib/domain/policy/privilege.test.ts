import { describe, expect, it } from 'vitest';
import { policyWith } from '@/e2e/support/policy';
import { toolsOf, usableTool } from './compile';
import { evaluate } from './evaluate';

const facts = { autonomy: 'runs_alone', usage: () => [] };
const servers = [{ name: 's', command: ['server'] }];
const mcp = { executor: { kind: 'mcp', server: 's' } };
const defined = (inputSchema, rest = {}) => ({
  s: { version: '1', tools: [{ name: 't', inputSchema, ...rest }] },
});

describe('a context', () => {
  it.each([
    [{ allowed_tools: ['*'] }, 'allow'],
    [{ allowed_tools: ['?'] }, 'allow'],
    [{ allowed_tools: [] }, 'deny'],
    [{ allowed_tools: ['t?', '.*'] }, 'deny'],
    [{ allowed_tools: ['t'], denied_tools: ['*'] }, 'deny'],
    [{ allowed_tools: ['*'], denied_tools: ['t'] }, 'deny'],
  ])('with %j gives %s', (context, decision) => {
    const { judge, policy } = policyWith({}, { context });
    expect(judge().decision).toBe(decision);
    expect(toolsOf(policy, 'c')).toHaveLength(decision === 'allow' ? 1 : 0);
  });

  it('refuses a hidden tool in the words that it uses for one that does not exist', () => {
    const { judge, call } = policyWith({}, { context: { allowed_tools: [] } });
    const without = policyWith({}).policy;
    without.contexts.get('c').tools.clear();
    without.tools.clear();
    expect(judge()).toMatchObject({ code: 'tool_not_allowed' });
    expect(judge()).toEqual(evaluate(without, call(), facts));
  });

  it('that was removed allows nothing', () => {
    const { policy, call } = policyWith({});
    expect(evaluate(policy, { ...call(), context: 'gone' }, facts)).toMatchObject({
      code: 'tool_not_allowed',
    });
    expect(toolsOf(policy, 'gone')).toEqual([]);
  });

  it('cannot use a tool or a server of another environment', () => {
    const definitions = defined({ type: 'object' });
    const staged = [{ ...servers[0], environments: ['staging'] }];
    expect(policyWith({ environments: ['staging'] }).judge().code).toBe('tool_not_allowed');
    expect(policyWith(mcp, { servers: staged, definitions }).judge().code).toBe('tool_not_allowed');
    expect(policyWith({ environments: ['staging', 'prod'] }).judge().decision).toBe('allow');
  });
});

describe('egress', () => {
  it.each([
    ['https://erp.test/x', [], false],
    ['https://erp.test/x', ['erp.test'], true],
    ['https://erp.test:8443/x', ['ERP.test'], true],
    ['https://erp.test/x', ['erp.test:443'], true],
    ['http://erp.test/x', ['erp.test:443'], false],
    ['http://erp.test/{id}', ['erp.test:80'], true],
    ['https://a.b.erp.test/', ['*.erp.test'], true],
    ['https://erp.test/', ['*.erp.test'], false],
    ['https://myerp.test/', ['*.erp.test', 'erp.test'], false],
    ['https://erp.test.other.test/', ['erp.test'], false],
    ['http://[::1]:4010/', ['[::1]:4010'], true],
  ])('to %s under %j is %s', (url, allow, open) => {
    const { judge } = policyWith(
      { executor: { kind: 'http', url } },
      { context: { network_egress: { allow } } },
    );
    expect(judge({ id: 1 }).code).toBe(open ? undefined : 'host_not_allowed');
  });

  it('covers a server reached by URL, and the read of a target', () => {
    const remote = {
      servers: [{ name: 's', url: 'https://mcp.test/' }],
      definitions: defined({ type: 'object' }),
    };
    const others = [{ tool: 'get', action: 'read', executor: { kind: 'http', url: 'https://erp.test/' } }];
    expect(policyWith(mcp, remote).judge().code).toBe('host_not_allowed');
    expect(policyWith({ target: { read: { tool: 'get' } } }, { others }).judge().code).toBe(
      'host_not_allowed',
    );
  });
});

describe('a server’s tool', () => {
  const short = { ...mcp, param_constraints: { allowed_regions: ['eu'] } };

  it('is unavailable, and its server undiscovered, until it is defined', () => {
    const { judge, policy } = policyWith(mcp, { servers });
    expect(judge().code).toBe('tool_unavailable');
    expect(policy.undiscovered).toEqual(['s']);
    expect(usableTool(policy, 'c', 't')).toBeUndefined();
  });

  it('binds short constraints to the server’s schema', () => {
    const definitions = defined({ properties: { to_region: {} } }, { description: 'Moves.' });
    const { judge, tool, policy } = policyWith(short, { servers, definitions });
    expect([judge({ to_region: 'eu' }).code, judge({ to_region: 'us' }).code]).toEqual([
      undefined,
      'constraint_violated',
    ]);
    expect([tool.description, policy.undiscovered]).toEqual(['Moves.', []]);
  });

  it.each([
    ['binds none of its constraints', { properties: { zone: {} } }],
    ['is no schema', { properties: { region: { type: 'text' } } }],
    ['refers to nothing', { properties: { region: { $ref: '#/nowhere' } } }],
    ['would validate asynchronously', { $async: true, properties: { region: {} } }],
  ])('is unavailable, alone, if the schema %s', (_, schema) => {
    const others = [{ tool: 'u', executor: { kind: 'agent' } }];
    const context = { allowed_tools: ['*'] };
    const { judge, policy } = policyWith(short, { servers, others, context, definitions: defined(schema) });
    expect(judge({ region: 'eu' }).code).toBe('tool_unavailable');
    expect(toolsOf(policy, 'c').map(({ spec }) => spec.tool)).toEqual(['u']);
  });
});

describe('the registration digest', () => {
  const definitions = defined({ type: 'object' });
  const digest = (tool, setting) =>
    policyWith({ ...mcp, ...tool }, { servers, definitions, ...setting }).tool.digest;

  it.each([
    ['schema', { input_schema: { required: ['a'] } }, {}],
    ['executor', { executor: { kind: 'agent' } }, {}],
    ['server', {}, { servers: [{ name: 's', command: ['other'] }] }],
    ['upstream description', {}, { definitions: defined({ type: 'object' }, { description: 'New \ud800' }) }],
  ])('changes with the %s', (_, tool, setting) => {
    expect(digest(tool, setting)).not.toBe(digest());
  });

  it('does not change with what only policy or people read', () => {
    const upgraded = { definitions: { s: { ...definitions.s, version: '2' } } };
    expect(digest({ description: 'x', risk_level: 'high', side_effects: ['y'] }, upgraded)).toBe(digest());
  });
});
