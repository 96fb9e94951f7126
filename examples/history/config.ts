const tool = (name: string, description: string, more: object) => ({
  tool: name,
  description: `Sample data. ${description}`,
  domain: 'sample',
  impact_scope: 'single_record',
  executor: { kind: 'agent' },
  ...more,
});

const held = (risk_level: string, effect: string, method: string) => ({
  risk_level,
  reversible: 'full',
  side_effects: [effect],
  rollback: { method },
  approval_policy: { on_reject: 'replan' },
});

/** The tools and the context of the demo's made-up past. */
export const SAMPLE_CONFIG = {
  tools: [
    tool('sample_find_order', 'Looks an order up.', { action: 'read', risk_level: 'low' }),
    tool(
      'sample_give_voucher',
      'Gives a voucher.',
      held('medium', 'Gives a voucher of {{params.amount}}', 'voiding it'),
    ),
    tool('sample_refund', 'Refunds an order.', {
      ...held('high', 'Refunds {{params.amount}}', 'charging it again'),
      param_constraints: { amount: { max: 1_000 } },
    }),
  ],
  contexts: [
    {
      name: 'sample',
      environment: 'prod',
      allowed_tools: ['sample_find_order', 'sample_give_voucher', 'sample_refund'],
      quotas: { calls: 50, tokens: 200_000, duration_seconds: 7_200 },
      prices: { sample: { input: 3, output: 15 } },
    },
  ],
};
