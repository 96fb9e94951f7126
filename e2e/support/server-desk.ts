import { onTestFinished } from 'vitest';
import type { TestNode } from './gate';
import { type ChangelingTool, startChangeling } from './mcp-changeling';

export const READ = { action: 'read', risk_level: 'low' };

/** A tenant with these tools of a server that the test can change, an agent with an open run `r`, and an admin. */
export async function startDesk(
  node: TestNode,
  offered: Record<string, ChangelingTool>,
  registered: object[],
  context?: object,
) {
  const up = await startChangeling(offered);
  onTestFinished(() => up.close());
  const config = up.config(registered, context);
  const tenant = await node.tenant(config);
  const agent = await tenant.agent('desk');
  const admin = await tenant.person('admin@example.com', ['admin', 'approver']);
  await agent.http.post('/runs', { run_id: 'r' });

  let steps = 0;
  async function call(tool: string, params = {}, wait = 20) {
    return (await agent.http.post(`/runs/r/calls?wait=${wait}`, { step_id: `s${++steps}`, tool, params }))
      .body;
  }
  async function adminEvents(type: string) {
    const where = { tenant_id: tenant.id, stream_id: 'admin' };
    const rows = await node.gate.db.prisma.event.findMany({ where, orderBy: { seq: 'asc' } });
    return rows.map(({ body }) => JSON.parse(body)).filter(({ event_type }) => event_type === type);
  }
  return { up, config, tenant, agent, admin, call, adminEvents };
}
