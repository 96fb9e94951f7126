import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { parseInput } from '@/lib/core/parse-input';
import { type List, searchText } from '@/lib/core/wire';
import { countCalls } from '@/lib/queries/audit/calls';
import { service } from '@/lib/services/service';
import type { ToolUse } from '@/lib/views/audit/calls';
import { searchOf } from './call-filter';
import { SearchCalls } from './search-calls';

// A tool's name may be 200 characters of any script, which is more than other lists' cursors hold.
export const ListToolUse = SearchCalls.extend({ cursor: z.string().max(4_096).optional() });
const Cursor = z.tuple([searchText, searchText]);

/** The calls that a search finds, counted by tool and agent. With no period it is the last 24 hours. */
export const listToolUse = service('audit', async (gate, who, input: unknown): Promise<List<ToolUse>> => {
  const { cursor, limit, ...filter } = parseInput(ListToolUse, input);
  const within = filter.from || filter.to ? filter.within : (filter.within ?? '24h');
  const search = await searchOf(gate, who, { ...filter, within });
  const rows = await countCalls(gate.db, search, limit + 1, readCursor(Cursor, cursor));
  const uses = rows.map((row) => ({ ...row, last_at: row.last_at.toISOString() }));
  return {
    ...pageOf(uses, limit, ({ tool, agent }) => [tool, agent]),
    incomplete: search.sought?.incomplete,
  };
});
