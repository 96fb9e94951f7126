import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import type { JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { type List, Page } from '@/lib/core/wire';
import type { AdminPayloads } from '@/lib/domain/admin-events';
import { findEvents, findHolders, namesOf } from '@/lib/queries/audit/events';
import { service } from '@/lib/services/service';
import type { AdminEntry } from '@/lib/views/audit/calls';

export const ListAdministration = z.strictObject({
  ...Page.shape,
  /** Without it, notices of removal that follow one another are given as their last. */
  all_notices: z.stringbool().optional(),
});

/** The tenant's own stream, newest first. */
export const listAdministration = service(
  'audit',
  async (gate, who, input: unknown): Promise<List<AdminEntry>> => {
    const { cursor, limit, all_notices } = parseInput(ListAdministration, input);
    const search = { beforeSeq: readCursor(z.int32(), cursor), limit: limit + 1, newestFirst: true };
    const rows = await findEvents(gate.db, who.tenantId, { ...search, skipsNotices: !all_notices });
    const stretches = await gate.db.prisma.noticeStretch.findMany({
      where: { tenant_id: who.tenantId, to_seq: { in: all_notices ? [] : rows.map(({ seq }) => seq) } },
    });
    const earlier = new Map(stretches.map(({ from_seq, to_seq }) => [to_seq, to_seq - from_seq]));
    const page = pageOf(rows, limit, ({ seq }) => seq);
    const events = page.items.map(({ seq, hash, body }) => {
      const { ts, actor, event_type, payload } = JSON.parse(body) as {
        ts: string;
        actor: string;
        event_type: string;
        payload: JsonObject;
      };
      return { seq, at: ts, actor, event_type, payload, hash };
    });
    const names = await namesOf(
      gate.db,
      who.tenantId,
      events.flatMap(({ payload }) => idsIn(payload).map(([, id]) => id)),
    );
    const erased = events.flatMap(({ seq, event_type, payload }) =>
      event_type === 'blob_erased' ? { seq, ...(payload as AdminPayloads['blob_erased']) } : [],
    );
    const holders = erased.length > 0 ? await findHolders(gate.db, who.tenantId, erased) : [];
    const steps = new Map(
      erased.map(({ seq, stream_id, digest }) => [
        seq,
        holders
          .filter((one) => one.stream_id === stream_id && one.digest === digest)
          .map((one) => one.step_id),
      ]),
    );
    const items = events.map((event) => {
      const named = idsIn(event.payload).flatMap(([field, id]) =>
        names.has(id) ? [[field, names.get(id)]] : [],
      );
      return {
        ...event,
        names: Object.fromEntries(named) as Record<string, string>,
        steps: steps.get(event.seq),
        earlier_notices: earlier.get(event.seq) || undefined,
      };
    });
    return { ...page, items };
  },
);

function idsIn(payload: JsonObject): [field: string, id: string][] {
  return Object.entries(payload).flatMap(([field, value]): [string, string][] =>
    field.endsWith('_id') && typeof value === 'string' ? [[field, value]] : [],
  );
}
