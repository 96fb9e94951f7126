import { describe, expect, it, vi } from 'vitest';
import { policyWith } from '@/e2e/support/policy';
import { spotCheckRate } from './evaluate';

const allow = { when: 'true', then: 'allow' };
const ask = (approvers) => ({ when: 'true', then: 'require_approval', approvers });
const undoless = { reversible: 'none' };

describe('who must approve', () => {
  it.each([
    [{ risk_level: 'low' }, 0, []],
    [{ risk_level: 'medium' }, 1, ['risk']],
    [{ risk_level: 'high' }, 1, ['risk']],
    [{ risk_level: undefined }, 2, ['risk']],
    [{ approval_policy: { required: true } }, 1, ['approval_policy']],
    [{ risk_level: 'high', approval_policy: { approvers: 3 } }, 3, ['risk', 'approval_policy']],
    [undoless, 1, ['irreversible']],
    [{ ...undoless, action: 'read' }, 0, []],
    [{ ...undoless, rollback: { method: 'restore' } }, 0, []],
    [{ rules: [ask(), ask(3)] }, 3, ['rule', 'rule']],
    [{ rules: [{ ...ask(3), when: 'false' }] }, 0, []],
    [{ risk_level: 'critical', rules: [ask(1)] }, 2, ['risk', 'rule']],
    [{ risk_level: 'high', rules: [allow] }, 0, ['rule']],
    [{ risk_level: 'high', rules: [allow, ask()] }, 1, ['risk', 'rule']],
    [{ risk_level: 'critical', rules: [allow] }, 2, ['risk']],
    [
      { ...undoless, approval_policy: { approvers: 2 }, rules: [allow] },
      2,
      ['approval_policy', 'irreversible'],
    ],
  ])('for %j is %i, on the grounds %j', (tool, approvers, sources) => {
    const verdict = policyWith(tool).judge();
    expect(verdict).toMatchObject(
      approvers > 0 ? { decision: 'require_approval', approvers } : { decision: 'allow' },
    );
    expect(verdict.grounds.map(({ source }) => source)).toEqual(sources);
  });

  it('includes a person under lowered autonomy, whatever the rules allow', () => {
    const { judge } = policyWith({ rules: [allow] });
    expect(judge({}, { autonomy: 'needs_approval' })).toMatchObject({
      approvers: 1,
      grounds: [{ source: 'autonomy' }],
    });
    expect(judge({}, { autonomy: 'suspended' })).toMatchObject({ decision: 'deny', code: 'agent_suspended' });
  });
});

describe('a rule', () => {
  it('that denies wins over one that allows, and gives its reason', () => {
    const verdict = policyWith({
      rules: [allow, { when: 'true', then: 'deny', reason: 'Not today.' }],
    }).judge();
    expect(verdict).toMatchObject({
      code: 'rule_denied',
      reason: 'Not today.',
      grounds: [{ index: 1, when: 'true' }],
    });
  });

  it.each(['deny', 'require_approval', 'allow'])(
    'to %s blocks the call if it cannot be evaluated',
    (then) => {
      const { judge } = policyWith({ rules: [{ when: 'params.n > 1', then }] });
      expect([judge({}).code, judge({ n: '2' }).code]).toEqual(['rule_error', 'rule_error']);
    },
  );

  it('sees the context and the run', () => {
    const when = '[context.name, context.environment, context.tenant, run.run_id, run.agent, run.calls]';
    const rules = [{ when: `${when} == ["c", "prod", "acme", "r1", "planner", 4]`, then: 'deny' }];
    expect(policyWith({ rules }).judge().code).toBe('rule_denied');
  });
});

describe('spot checks', () => {
  it.each([
    [{}, 0],
    [{ rules: [allow] }, 0],
    [{ approval_policy: { spot_check_rate: 0.5 } }, 0.5],
    [{ risk_level: 'high', rules: [allow] }, 0.1],
    [{ risk_level: 'high', rules: [allow], approval_policy: { spot_check_rate: 0 } }, 0],
    [{ risk_level: 'high', approval_policy: { spot_check_rate: 1 } }, 0],
  ])('of %j take a share of %d', (written, rate) => {
    const { tool, judge } = policyWith(written);
    expect(spotCheckRate(tool, judge())).toBe(rate);
  });
});

describe('a limit', () => {
  const limit = { sum: 'params.n', per: 'params.to', window_minutes: 60, max: 100 };
  const used = (...totals) => ({ usage: () => totals });

  it('admits a call that reaches the cap, and tells one that passes it what room there is', () => {
    const { judge } = policyWith({ limits: [limit] });
    expect(judge({ n: 30, to: 'A' }, used(70))).toMatchObject({
      decision: 'allow',
      limits: [{ index: 0, sum: 'params.n', per: 'A', max: 100, used: 70, amount: 30 }],
    });
    const refusal = judge({ n: 31, to: 'A' }, used(70));
    expect(refusal).toMatchObject({ code: 'limit_exceeded', reason: expect.stringContaining('room for 30') });
  });

  it('adds decimal fractions as a person would', () => {
    const { judge } = policyWith({ limits: [{ ...limit, max: 0.3 }] });
    expect(judge({ n: 0.2, to: 'A' }, used(0.1)).decision).toBe('allow');
  });

  it('can ask for people, even where a rule allows', () => {
    const limits = [{ window_minutes: 1, max: 2, then: 'require_approval', approvers: 2 }];
    const { judge } = policyWith({ risk_level: 'high', rules: [allow], limits });
    expect(judge({}, used(1))).toMatchObject({ decision: 'allow', waived: true });
    expect(judge({}, used(2))).toMatchObject({
      approvers: 2,
      grounds: [{ source: 'risk' }, { source: 'limit' }],
    });
  });

  it.each([[{ n: -1, to: 'A' }], [{ n: '1', to: 'A' }], [{ n: 1 }]])(
    'blocks %j, asking for no totals',
    (params) => {
      const usage = vi.fn();
      expect(policyWith({ limits: [limit] }).judge(params, { usage }).code).toBe('rule_error');
      expect(usage).not.toHaveBeenCalled();
    },
  );

  it('shares a bucket with another of the same sum and group, and with no other', () => {
    const { judge } = policyWith({
      limits: [limit, { ...limit, window_minutes: 1 }, { ...limit, sum: '1' }],
    });
    const usage = vi.fn((charges) => charges.map(() => 0));
    judge({ n: 5, to: 'A' }, { usage });
    judge({ n: 5, to: 'B' }, { usage });
    const [[[hour, minute, count]], [[elsewhere]]] = usage.mock.calls;
    expect(minute).toEqual({ bucket: hour.bucket, amount: 5, windowMs: 60_000, max: 100 });
    expect(new Set([hour.bucket, count.bucket, elsewhere.bucket]).size).toBe(3);
  });

  it('lets what `usage` throws pass through', () => {
    const usage = () => {
      throw new Error('not loaded');
    };
    expect(() => policyWith({ limits: [limit] }).judge({ n: 1, to: 'A' }, { usage })).toThrow('not loaded');
  });
});
