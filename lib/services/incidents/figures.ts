import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { searchText, searchTime } from '@/lib/core/wire';
import { incidentFigures, type IncidentFigures } from '@/lib/domain/incidents/figures';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { incidentItems, readIncidentRuns } from './read';

/** The figures are of the latest incidents that match, up to this many. */
export const FIGURED_INCIDENTS = 500;

const instant = searchTime.optional();
export const GetIncidentFiguresInput = z.object({ from: instant, to: instant, agent: searchText.optional() });

export async function getIncidentFigures(
  gate: Gate,
  who: Staff,
  input: unknown = {},
  { environment, tool }: { environment?: string; tool?: string } = {},
): Promise<IncidentFigures> {
  authorise(who, 'read_runs');
  const { from, to, agent } = parseInput(GetIncidentFiguresInput, input);
  const runs = await readIncidentRuns(
    gate,
    who.tenantId,
    { agent, incident_at: { gte: from, lt: to } },
    FIGURED_INCIDENTS,
  );
  const items = await incidentItems(
    gate,
    who,
    runs.filter((run) => !environment || run.environment === environment),
  );
  return incidentFigures(items.filter(({ tools }) => !tool || tools.includes(tool)));
}
