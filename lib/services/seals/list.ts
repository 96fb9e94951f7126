import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { Page, type List } from '@/lib/core/wire';
import { parseSeal } from '@/lib/log/seals/read-seals';
import type { Seal } from '@/lib/proof/seal';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

/** Newest first. */
export async function listSeals(gate: Gate, who: Staff, input: unknown = {}): Promise<List<Seal>> {
  authorise(who, 'audit');
  const { cursor, limit } = parseInput(Page, input);
  const rows = await gate.db.prisma.seal.findMany({
    where: { tenant_id: who.tenantId, number: { lt: readCursor(z.int32(), cursor) } },
    orderBy: { number: 'desc' },
    take: limit + 1,
  });
  return pageOf(rows.map(parseSeal), limit, ({ number }) => number);
}
