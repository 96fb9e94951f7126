import { pick } from 'es-toolkit';
import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { RATINGS, RUN_STATUSES } from '@/lib/core/vocabulary';
import { id, type List, Page, type RunSummary, searchText, searchTime } from '@/lib/core/wire';
import { spentBy } from '@/lib/domain/models/cost';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import { readBlobs } from '@/lib/log/read-blobs';
import { findRuns, runsOf } from '@/lib/queries/runs/runs';
import { service } from '@/lib/services/service';
import { maskBlobs } from './masks';
import { seek } from './search-index';

export const ListRuns = Page.extend({
  status: z.enum(RUN_STATUSES).optional(),
  agent: searchText.optional(),
  context: searchText.optional(),
  parent_run_id: id.optional(),
  rating: z.enum(RATINGS).optional(),
  /** A part of a run's id, its agent's name, its goal or a value in one of its calls. */
  q: searchText.trim().optional(),
});

const Cursor = z.tuple([searchTime, id]);

/** Newest first. */
export const listRuns = service('read_runs', async (gate, who, input: unknown): Promise<List<RunSummary>> => {
  const { cursor, limit, q, ...search } = parseInput(ListRuns, input);
  const sought = q ? await seek(gate, who, q) : undefined;
  const rows = await findRuns(
    gate.db,
    who,
    { ...search, sought, limit: limit + 1 },
    readCursor(Cursor, cursor),
  );
  const page = pageOf(rows, limit, (row) => [row.started_at, row.run_id]);
  const states = await runsOf(gate.db, who.tenantId, page.items);
  const runs = page.items.flatMap((row) => states.get(row.run_id) ?? []);
  const briefs = await readBlobs(
    gate.db,
    who.tenantId,
    runs.map((run) => ({ run_id: run.run_id, digest: run.brief_digest })),
  );
  const owners = runs.map(({ run_id }) => ({ run_id }));
  const blobs = await maskBlobs(gate, who, owners, briefs);
  const items = runs.map((run): RunSummary => {
    const { goal, on_behalf_of } = blobs.get<BriefBlob>(run.brief_digest) ?? {};
    return {
      ...pick(run, ['run_id', 'status', 'agent', 'context', 'environment', 'parent_run_id']),
      goal,
      on_behalf_of,
      ...pick(run, ['started_at', 'active_at', 'ended_at', 'steps', 'calls']),
      forked_from: run.forked_from && { run_id: run.forked_from.run_id, step_id: run.forked_from.step_id },
      implicit: run.implicit ?? false,
      rating: run.rating?.verdict,
      ...spentBy(run),
      open_steps: run.open.length,
      key_held_until: run.key_held_until,
    };
  });
  return { ...page, items, incomplete: sought?.incomplete };
});
