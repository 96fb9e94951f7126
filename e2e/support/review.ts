import { randomHex } from '@/lib/core/ids';
import type { Http } from './http';
import type { Target } from './target';

export const TRANSFER = { sku: 'SKU-1042', quantity: 500, from_warehouse: 'A', to_warehouse: 'B' };

/** A warehouse at `target`, whose free room the test may change, and the tools that an approver reviews. */
export function warehouse(target: Target) {
  const room: Record<string, number> = { A: 9_000, B: 3_100, C: 8_000 };
  target.on('/room', ({ query }) => ({ warehouse: query.warehouse, free: room[query.warehouse ?? ''] }));
  const http = (method: string, path: string) => ({ kind: 'http', method, url: target.url + path });
  const tools = [
    { tool: 'read_room', action: 'read', risk_level: 'low', executor: http('GET', '/room') },
    {
      tool: 'create_stock_transfer',
      risk_level: 'high',
      reversible: 'partial',
      impact_scope: 'cross_domain',
      input_schema: {
        type: 'object',
        properties: {
          sku: { type: 'string' },
          quantity: { type: 'integer', minimum: 1, title: 'Quantity', 'x-unit': 'units' },
          from_warehouse: { type: 'string' },
          to_warehouse: { type: 'string' },
          order: { type: 'string' },
        },
        required: ['sku', 'quantity', 'from_warehouse', 'to_warehouse'],
        additionalProperties: false,
      },
      param_constraints: { max_quantity: 5_000, allowed_warehouses: ['A', 'B', 'C'] },
      rules: [
        {
          when: 'params.quantity > 2000',
          then: 'require_approval',
          approvers: 2,
          reason: 'Large transfers need two people.',
        },
      ],
      limits: [{ sum: 'params.quantity', per: 'params.sku', window_minutes: 1_440, max: 20_000 }],
      reference: 'has(params.order) ? params.order : ""',
      suggest: { quantity: '1200' },
      approval_policy: { on_reject: 'replan' },
      side_effects: [
        'Reserves {{params.quantity}} of {{params.sku}} in warehouse {{params.from_warehouse}}',
        'Starts a picking job',
      ],
      affected_count: 'params.quantity',
      target: {
        read: { tool: 'read_room', params: { warehouse: 'params.to_warehouse' } },
        summary: ['{{current.warehouse}} has room for {{current.free}}'],
      },
      rollback: { method: 'compensating_order', cost: 'Free until picking starts.' },
      executor: http('POST', '/transfers'),
    },
    {
      tool: 'update_record',
      risk_level: 'medium',
      reversible: 'full',
      impact_scope: 'single_record',
      executor: http('POST', '/records'),
    },
    {
      tool: 'pay_invoice',
      risk_level: 'high',
      approval_policy: { groups: ['finance'] },
      executor: http('POST', '/payments'),
    },
    {
      tool: 'hold_dock',
      risk_level: 'medium',
      approval_policy: { sla_minutes: 0.1 },
      executor: http('POST', '/docks'),
    },
    { tool: 'drop_table', description: 'Deletes a table and all its rows.', executor: http('POST', '/drop') },
  ];
  const context = (name: string) => ({
    name,
    environment: name,
    allowed_tools: ['*'],
    network_egress: { allow: [target.host] },
    autonomy: { rejections: 0 },
  });
  const environments = ['prod', 'staging'];
  return {
    room,
    config: { tools: tools.map((tool) => ({ ...tool, environments })), contexts: environments.map(context) },
  };
}

export type Asked = Awaited<ReturnType<typeof ask>>;

/** Proposes a call that must wait for a person, in a run of its own unless one is named. */
export async function ask(agent: Http, tool: string, params: object, more: Record<string, unknown> = {}) {
  const { run_id = `run-${randomHex(4)}`, ...note } = more;
  const step_id = `step-${randomHex(4)}`;
  await agent.post('/runs', { run_id });
  const { body } = await agent.post(`/runs/${run_id}/calls`, { step_id, tool, params, ...note });
  if (body.status !== 'pending') throw new Error(`The call is not pending: ${JSON.stringify(body)}`);
  const { approval_id, action_hash } = body as { approval_id: string; action_hash: string };
  return {
    run_id,
    step_id,
    approval_id,
    action_hash,
    link: `/approvals/${approval_id}`,
    /** What the agent is told, once the call has stopped moving. */
    answer: async () => (await agent.get(`/runs/${run_id}/calls/${step_id}?wait=60`)).body,
  };
}

export async function decide(
  person: Http,
  { approval_id, action_hash }: Asked,
  decision: object = { kind: 'approve' },
) {
  const { status, body } = await person.post(`/approvals/${approval_id}/decisions`, {
    action_hash,
    ...decision,
  });
  if (status !== 200) throw new Error(`The decision was refused: ${JSON.stringify(body)}`);
}

/** A call that was decided and has ended, for a later one's history. */
export async function settled(agent: Http, person: Http, tool: string, params: object, decision?: object) {
  const asked = await ask(agent, tool, params);
  await decide(person, asked, decision);
  await asked.answer();
  return asked;
}
