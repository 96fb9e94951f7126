import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import type { AutonomyLevel } from '@/lib/core/vocabulary';
import { type List, Page, searchText } from '@/lib/core/wire';
import type { Subject } from '@/lib/domain/autonomy/lowering';
import type { AutonomyChange } from '@/lib/domain/autonomy/types';
import type { Context } from '@/lib/domain/config/schema';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { readChanges } from './changes';

export type Lowered = Subject & { level: AutonomyLevel; change?: AutonomyChange };
export type Thresholds = Context['autonomy'] & { context: string };

/** The agents and tools that do not run alone, each with the change that put it there. */
export async function listLowered(gate: Gate, who: Staff, input: unknown): Promise<List<Lowered>> {
  authorise(who, 'read_approvals');
  const { cursor, limit } = parseInput(Page, input);
  const after = readCursor(z.tuple([searchText, searchText, searchText]), cursor) ?? ['', '', ''];
  const { rows } = await gate.db.pool.query<Lowered>(
    `SELECT context, agent, tool, level FROM autonomy
      WHERE tenant_id = $1 AND level <> 'runs_alone' AND (context, agent, tool) > ($2, $3, $4)
      ORDER BY context, agent, tool LIMIT $5`,
    [who.tenantId, ...after, limit + 1],
  );
  const page = pageOf(rows, limit, ({ context, agent, tool }) => [context, agent, tool]);
  const items = page.items.map(async ({ level, ...subject }) => {
    const [change] = await readChanges(gate, who.tenantId, { subject, limit: 1 });
    return { ...subject, level, change };
  });
  return { ...page, items: await Promise.all(items) };
}

export async function listAutonomyChanges(
  gate: Gate,
  who: Staff,
  input: unknown,
): Promise<List<AutonomyChange>> {
  authorise(who, 'read_approvals');
  const { cursor, limit } = parseInput(Page, input);
  const beforeSeq = readCursor(z.int32(), cursor);
  return pageOf(
    await readChanges(gate, who.tenantId, { beforeSeq, limit: limit + 1 }),
    limit,
    ({ seq }) => seq,
  );
}

export async function listThresholds(gate: Gate, who: Staff): Promise<Thresholds[]> {
  authorise(who, 'read_approvals');
  const { policy } = await gate.authorities.current(who.tenantId);
  return policy.config.contexts.map(({ name, autonomy }) => ({ context: name, ...autonomy }));
}
