import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { id, Page, type List, searchTime } from '@/lib/core/wire';
import type { Alert } from '@/lib/db/generated/client';
import type { AlertKind } from '@/lib/domain/watch/alert-kinds';
import { service } from '@/lib/services/service';
import { alertPath } from '@/lib/views/watch/alert-rules';

export const ListAlerts = Page.extend({ status: z.enum(['open', 'resolved']).optional() });
const Cursor = z.tuple([searchTime, id]);

export type AlertItem = ReturnType<typeof present> & { tool?: string };

function present({
  id,
  subject,
  value,
  fired_at,
  resolved_at,
  acknowledged_by,
  acknowledged_at,
  ...row
}: Alert) {
  const kind = row.kind as AlertKind;
  const ended = row.withdrawn ? ('withdrawn' as const) : ('resolved' as const);
  const status = resolved_at ? ended : acknowledged_at ? ('acknowledged' as const) : ('firing' as const);
  return {
    id,
    kind,
    status,
    subject,
    value,
    path: alertPath(kind, subject),
    fired_at: fired_at.toISOString(),
    resolved_at: resolved_at?.toISOString(),
    acknowledged_by: acknowledged_by ?? undefined,
  };
}

/** Newest first. */
export const listAlerts = service(
  'read_approvals',
  async (gate, who, input: unknown): Promise<List<AlertItem>> => {
    const { status, cursor, limit } = parseInput(ListAlerts, input);
    const last = readCursor(Cursor, cursor);
    const rows = await gate.db.prisma.alert.findMany({
      where: {
        tenant_id: who.tenantId,
        open_key: status && (status === 'open' ? { not: null } : null),
        OR: last && [{ fired_at: { lt: last[0] } }, { fired_at: last[0], id: { lt: last[1] } }],
      },
      orderBy: [{ fired_at: 'desc' }, { id: 'desc' }],
      take: limit + 1,
    });
    // An alert's subject may be a request or an operation.
    const [tenant_id, subjects] = [who.tenantId, { in: rows.map(({ subject }) => subject) }];
    const requests = await gate.db.prisma.approval.findMany({ where: { tenant_id, approval_id: subjects } });
    const operations = await gate.db.prisma.step.findMany({
      where: { tenant_id, operation_id: subjects },
      select: { operation_id: true, tool: true },
    });
    const tools = new Map([
      ...requests.map((row) => [row.approval_id, row.tool] as const),
      ...operations.map((row) => [row.operation_id, row.tool ?? undefined] as const),
    ]);
    const items = rows.map((row) => ({ ...present(row), tool: tools.get(row.subject) }));
    return pageOf(items, limit, ({ fired_at, id }) => [fired_at, id]);
  },
);

/** Says that someone is on it. The first to say so stands, and the alert stays until its cause has gone. */
export const acknowledgeAlert = service(
  { person: 'operate' },
  async (gate, who, alertId: unknown): Promise<AlertItem> => {
    const key = { tenant_id: who.tenantId, id: id.safeParse(alertId).data ?? '' };
    const { alert } = gate.db.prisma;
    await alert.updateMany({
      where: { ...key, acknowledged_at: null, resolved_at: null },
      data: { acknowledged_by: who.email, acknowledged_at: new Date(gate.clock.now()) },
    });
    const row = await alert.findUnique({ where: { tenant_id_id: key } });
    if (!row) throw new GateError('not_found', 'There is no such alert.');
    return present(row);
  },
);
