import { newId } from '@/lib/core/ids';
import type { Transaction } from '@/lib/db/database';
import type { StepRef } from '@/lib/domain/run/events';
import type { Addressed, Notice } from '@/lib/views/watch/notice';

export const ROUTED_COLUMNS =
  'id text, topic text, only_apps boolean, risk_level text, groups text[], people text[], notice text, created_at timestamptz';

/** A notice, with what decides the channels that get it. */
export function routed({ groups, people, ...notice }: Addressed, created_at: string) {
  const topic = notice.type.startsWith('alert.') ? 'alerts' : 'requests';
  return {
    id: newId('msg'),
    topic,
    only_apps: notice.type === 'approval.voted',
    risk_level: notice.risk_level,
    groups,
    people,
    notice: JSON.stringify(notice),
    created_at,
  };
}

/** A channel with groups gets only what is addressed to one of them. An escalation reaches it whatever its topics. A device gets what is addressed to its person. */
export const deliverySql = (rows: string, tenant: string) => `
  INSERT INTO deliveries (tenant_id, channel, id, notice, status, attempts, created_at)
  SELECT c.tenant_id, c.name, r.id, r.notice, 'waiting', 0, r.created_at FROM ${rows}
  JOIN channels c ON c.tenant_id = ${tenant} AND (c.user_id = ANY(r.people) OR (r.risk_level IS NULL OR r.risk_level = ANY(c.risk_levels))
    AND (NOT r.only_apps OR c.app_key IS NOT NULL)
    AND CASE WHEN r.groups && c.groups THEN r.topic = 'alerts' OR r.topic = ANY(c.topics)
      ELSE cardinality(c.groups) = 0 AND r.topic = ANY(c.topics) END)`;

/** For notices that come with a change outside any run. */
export async function addDeliveries(
  tx: Transaction,
  tenantId: string,
  rows: ReturnType<typeof routed>[],
): Promise<void> {
  if (rows.length === 0) return;
  const given = `json_to_recordset($1::json) AS r (${ROUTED_COLUMNS})`;
  await tx.$executeRawUnsafe(deliverySql(given, '$2'), JSON.stringify(rows), tenantId);
}

const POSTED = `
  SELECT m.channel, a.approval_id, a.agent, a.tool FROM json_to_recordset($2::json) AS c (run_id text, step_id text)
  JOIN approvals a ON a.tenant_id = $1 AND a.run_id = c.run_id AND a.step_id = c.step_id
  JOIN chat_messages m ON m.tenant_id = $1 AND m.approval_id = a.approval_id`;

/** A chat app's message shows a request's parameters, so it is drawn again once they have been erased. */
export async function redrawChatMessages(tx: Transaction, tenant_id: string, calls: StepRef[], now: Date) {
  if (calls.length === 0) return;
  type Row = Record<'channel' | 'approval_id' | 'agent' | 'tool', string>;
  const posted = await tx.$queryRawUnsafe<Row[]>(POSTED, tenant_id, JSON.stringify(calls));
  const data = posted.map(({ channel, ...request }) => {
    const notice: Notice = { type: 'approval.erased', path: `/approvals/${request.approval_id}`, ...request };
    const waiting = { status: 'waiting', attempts: 0, created_at: now };
    return { tenant_id, channel, id: newId('msg'), notice: JSON.stringify(notice), ...waiting };
  });
  await tx.delivery.createMany({ data });
}
