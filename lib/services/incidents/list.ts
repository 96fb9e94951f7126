import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { id, Page, type List, searchTime } from '@/lib/core/wire';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { incidentItems, readIncidentRuns, type IncidentItem } from './read';

const Cursor = z.tuple([searchTime, id]);

export async function listIncidents(gate: Gate, who: Staff, input: unknown): Promise<List<IncidentItem>> {
  authorise(who, 'read_runs');
  const { cursor, limit } = parseInput(Page, input);
  const last = readCursor(Cursor, cursor);
  const older = last
    ? { OR: [{ incident_at: { lt: last[0] } }, { incident_at: last[0], run_id: { lt: last[1] } }] }
    : {};
  const runs = await readIncidentRuns(gate, who.tenantId, older, limit + 1);
  const page = pageOf(runs, limit, ({ incident, run_id }) => [incident.opened_at, run_id]);
  return { ...page, items: await incidentItems(gate, who, page.items) };
}
