import type { TestNode } from './gate';
import type { TestAgent } from './tenant';

export const NOTES = {
  tools: [
    { tool: 'note', risk_level: 'low', reversible: 'full', executor: { kind: 'agent' } },
    {
      tool: 'pay',
      risk_level: 'high',
      reference: 'params.invoice',
      side_effects: ['Pays {{params.payee}}'],
      approval_policy: { on_reject: 'replan' },
      executor: { kind: 'agent' },
    },
  ],
  contexts: [{ name: 'prod', allowed_tools: ['note', 'pay'] }],
};

/** Two events. */
export async function takeNote({ http }: TestAgent, run: string, step_id: string, result: unknown = 'noted') {
  const call = { step_id, tool: 'note', params: { text: `hello ${step_id}` }, claim_id: 'c' };
  await http.post(`/runs/${run}/calls`, call);
  return http.post(`/runs/${run}/calls/${step_id}/outcome`, { claim_id: 'c', status: 'succeeded', result });
}

/** Four events and three blobs. */
export async function recordRun(agent: TestAgent, run_id: string, result?: unknown) {
  await agent.http.post('/runs', { run_id, goal: 'Take a note\0 仓库' });
  await takeNote(agent, run_id, 's', result);
  await agent.http.post(`/runs/${run_id}/finish`, { status: 'completed' });
}

/** A tenant whose runs `a`, `b` and `c` have four events each. */
export async function recordedTenant(node: TestNode) {
  const tenant = await node.tenant(NOTES);
  const agent = await tenant.agent('prod');
  const auditor = await tenant.person('auditor@example.com', ['auditor']);
  for (const run of ['a', 'b', 'c']) await recordRun(agent, run);

  /** As the database's owner can, with the triggers off. `TENANT` stands for this one's id. */
  async function tamper(sql: string) {
    const own = sql.replaceAll('TENANT', `'${tenant.id}'`);
    await node.gate.db.pool.query(`BEGIN; SET LOCAL session_replication_role = replica; ${own}; COMMIT`);
  }
  return { ...tenant, agent, auditor, tamper };
}
