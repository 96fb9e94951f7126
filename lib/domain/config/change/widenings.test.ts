import { expect, test } from 'vitest';
import { policyWith } from '@/e2e/support/policy';
import { wideningsOf } from './widenings';

const rule = (then, approvers) => ({ rules: [{ when: 'params.n > 1', then, approvers }] });
const limit = (more) => ({ limits: [{ window_minutes: 60, max: 10, ...more }] });
const constraint = (n) => ({ param_constraints: { n } });
const approval = (approval_policy) => ({ risk_level: 'high', approval_policy });
const escalating = (after_minutes) =>
  approval({ groups: ['a'], escalate: [{ after_minutes, groups: ['b'] }] });
const keys = (before, after) => wideningsOf(before.policy, after.policy).map(({ key }) => key);

// Each row goes from strict to loose. Going back must need no review.
test.each([
  ['risk_level', { risk_level: 'high' }, { risk_level: 'medium' }],
  ['action', { action: 'write' }, { action: 'read' }],
  ['reversible', { reversible: 'none' }, { reversible: 'partial' }],
  ['rollback', { reversible: 'none' }, { reversible: 'none', rollback: { method: 'undo' } }],
  ['input_schema', { input_schema: { type: 'object', maxProperties: 1 } }, {}],
  ['param_constraints', constraint({ max: 5 }), constraint({ max: 6 })],
  ['param_constraints', constraint({ min: 5 }), constraint({ min: 5, optional: true })],
  ['param_constraints', constraint({ one_of: [1] }), constraint({ one_of: [1, 2] })],
  ['param_constraints', constraint({ max: 5 }), {}],
  ['rules', rule('deny'), rule('require_approval', 2)],
  ['rules', rule('require_approval', 2), rule('require_approval', 1)],
  ['rules', rule('require_approval'), {}],
  ['rules', approval({ spot_check_rate: 1 }), { ...approval({ spot_check_rate: 1 }), ...rule('allow') }],
  ['limits', limit(), limit({ max: 11 })],
  ['limits', limit(), limit({ window_minutes: 30 })],
  ['limits', limit(), limit({ then: 'require_approval' })],
  ['approval_policy', approval({ approvers: 2 }), approval({ approvers: 1 })],
  ['approval_policy', approval({ groups: ['a'] }), approval({ groups: ['a', 'b'] })],
  ['approval_policy', approval({ groups: ['a'] }), approval({})],
  ['approval_policy', approval({ groups: ['a'] }), escalating(10)],
  ['approval_policy', escalating(10), escalating(5)],
  ['environments', { environments: ['prod'] }, { environments: ['prod', 'dev'] }],
])('a tool’s %s widens from %j to %j', (key, strict, loose) => {
  expect(keys(policyWith(strict), policyWith(loose))).toEqual([key]);
  expect(keys(policyWith(loose), policyWith(strict))).toEqual([]);
});

const exempt = (until) => ({ allowed_tools: [], exemptions: [{ tool: 't', reason: 'why', until }] });

test.each([
  ['gains', { denied_tools: ['t'] }, {}],
  ['exemptions', { allowed_tools: [] }, exempt('2031-01-01')],
  ['exemptions', exempt('2031-01-01'), exempt('2031-01-02')],
  ['record_mode_until', {}, { record_mode_until: '2031-01-01' }],
  ['network_egress', {}, { network_egress: { allow: ['a.test'] } }],
  ['quotas', { quotas: { calls: 5 } }, {}],
  ['rate_limit', { rate_limit: { calls_per_minute: 5 } }, { rate_limit: { calls_per_minute: 6 } }],
  ['connectable_by', {}, { connectable_by: { roles: ['auditor'] } }],
  ['connectable_by', { connectable_by: { groups: ['a'] } }, { connectable_by: { groups: ['a', 'b'] } }],
  ['self_approval', {}, { self_approval: true }],
  ['autonomy', {}, { autonomy: { rejections: 0 } }],
])('a context’s %s widens from %j to %j', (key, strict, loose) => {
  const [before, after] = [strict, loose].map((context) => policyWith({}, { context }));
  expect([keys(before, after), keys(after, before)]).toEqual([[key], []]);
});

test('what cannot be shown to narrow counts as widening, and words alone do not', () => {
  expect(keys(policyWith({}), policyWith({ executor: { kind: 'agent', timeout_seconds: 5 } }))).toEqual([
    'executor',
  ]);
  expect(keys(policyWith({}), policyWith({ description: 'New words', side_effects: ['More'] }))).toEqual([]);
});

test.each(['prod-eu', 'dev', undefined])(
  'the environment %s is reviewed when nothing marks it',
  (environment) => {
    const there = (tool) => policyWith(tool, { context: { environment } });
    expect(keys(there({ risk_level: 'high' }), there({}))).toContain('risk_level');
  },
);

test('a marked environment needs no review, but marking one or moving into one does', () => {
  const environments = [{ name: 'dev', review: false }];
  const dev = (tool) => policyWith(tool, { context: { environment: 'dev' }, environments });
  const unmarked = policyWith({}, { context: { environment: 'dev' } });
  expect([keys(unmarked, dev({})), keys(dev({}), unmarked)]).toEqual([['review'], []]);
  expect(keys(dev({ risk_level: 'high' }), dev({}))).toEqual([]);
  expect(keys(policyWith({}, { environments }), dev({}))).toEqual(['environment']);
});
