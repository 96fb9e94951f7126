import { z } from 'zod';
import { isGateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { namedLeaves } from '@/lib/core/values';
import { searchText } from '@/lib/core/wire';
import { can, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { searchCalls } from '@/lib/services/audit/search-calls';
import { listRegistrations } from '@/lib/services/config/list-registrations';
import { getApproval } from '@/lib/services/review/get-approval';
import { listApprovals } from '@/lib/services/review/list-approvals';
import { service } from '@/lib/services/service';
import { shorten, summarise } from '@/lib/views/review/summary';
import type { Found } from '@/lib/views/runs/found';
import { listRuns } from './list-runs';

const OF_EACH_KIND = 4;
const LINE_CHARS = 120;

const lineOf = (params: JsonObject = {}) => summarise(namedLeaves(params), LINE_CHARS);

async function requests(gate: Gate, who: Staff, search: { q: string; limit: number }) {
  if (!search.q.startsWith('apr_')) return (await listApprovals(gate, who, search)).items;
  try {
    return [await getApproval(gate, who, search.q)];
  } catch (error) {
    if (isGateError(error) && error.code === 'approval_not_found') return [];
    throw error;
  }
}

/** The first few of each list's own search, so it finds only what this person could find there. */
export const find = service('read_runs', async (gate, who, input: unknown): Promise<Found[]> => {
  const { q } = parseInput(z.object({ q: searchText.trim().min(1) }), input);
  const search = { q, limit: OF_EACH_KIND };
  const [held, tools, runs, calls] = await Promise.all([
    requests(gate, who, search),
    can(who, 'read_config') ? listRegistrations(gate, who, search) : undefined,
    listRuns(gate, who, search),
    can(who, 'audit') ? searchCalls(gate, who, search) : undefined,
  ]);
  const isHeld = (call: { run_id: string; step_id: string }) =>
    held.some(({ run_id, step_id }) => run_id === call.run_id && step_id === call.step_id);
  return [
    ...held.map(({ approval_id: id, tool, side_effects, params, status }): Found => {
      const line = shorten(side_effects.join(' · '), LINE_CHARS) || lineOf(params);
      return { kind: 'request', id, title: tool, line, status };
    }),
    ...(tools?.items ?? []).map(({ tool }): Found => ({ kind: 'tool', id: tool, title: tool })),
    ...runs.items.map(({ run_id: id, goal, agent, status }): Found => ({
      kind: 'run',
      id,
      title: shorten(goal ?? id, LINE_CHARS),
      line: agent,
      status,
    })),
    ...(calls?.items ?? [])
      .filter((call) => !isHeld(call))
      .map(({ run_id: id, step_id, tool, reference, params, status }): Found => ({
        kind: 'call',
        id,
        step_id,
        title: tool,
        line: reference ?? lineOf(params),
        status,
      })),
  ];
});
