import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { id, type List, Page, searchText } from '@/lib/core/wire';
import { actorOf } from '@/lib/domain/permissions';
import { noSuchRun } from '@/lib/domain/run/draft';
import { changeTenant } from '@/lib/log/change-tenant';
import { presentHold } from '@/lib/log/removal/legal-holds';
import { authoriseRun } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import type { LegalHold } from '@/lib/views/runs/types';

export const HoldReason = z.strictObject({ reason: searchText.trim().min(1) });

/** It takes the tenant's turn, as a removal does. So a hold that has been placed is never too late. */
export const placeLegalHold = service(
  'configure',
  async (gate, who, runId: unknown, input: unknown): Promise<LegalHold> => {
    const { ref } = await authoriseRun(gate, who, runId);
    const { reason } = parseInput(HoldReason, input);
    const [key, actor] = [{ tenant_id: ref.tenantId, run_id: ref.runId }, actorOf(who)];
    return changeTenant(gate, { tenantId: ref.tenantId, actor }, async (tx, placed_at) => {
      if ((await tx.run.count({ where: key })) === 0) throw noSuchRun(ref.runId);
      if ((await tx.legalHold.count({ where: key })) > 0)
        throw new GateError('already_exists', 'This run already has a legal hold.');
      const row = await tx.legalHold.create({ data: { ...key, reason, actor, placed_at } });
      const payload = { run_id: ref.runId, reason };
      return { events: [{ event_type: 'legal_hold_placed', payload }], value: presentHold(row) };
    });
  },
);

export const liftLegalHold = service('configure', async (gate, who, runId: unknown, input: unknown) => {
  const { ref } = await authoriseRun(gate, who, runId);
  const { reason } = parseInput(HoldReason, input);
  const { tenantId, runId: run_id } = ref;
  return changeTenant(gate, { tenantId, actor: actorOf(who) }, async (tx) => {
    const { count } = await tx.legalHold.deleteMany({ where: { tenant_id: tenantId, run_id } });
    if (count === 0) throw new GateError('not_found', 'This run has no legal hold of its own.');
    return { events: [{ event_type: 'legal_hold_lifted', payload: { run_id, reason } }], value: { run_id } };
  });
});

export const ListLegalHolds = z.strictObject(Page.shape);

export const listLegalHolds = service(
  'audit',
  async (gate, who, input: unknown): Promise<List<LegalHold>> => {
    const { cursor, limit } = parseInput(ListLegalHolds, input);
    const rows = await gate.db.prisma.legalHold.findMany({
      where: { tenant_id: who.tenantId, run_id: { gt: readCursor(id, cursor) } },
      orderBy: { run_id: 'asc' },
      take: limit + 1,
    });
    return pageOf(rows.map(presentHold), limit, ({ run_id }) => run_id);
  },
);
