import { z } from 'zod';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { PERIODS } from '@/lib/domain/audit/calls';
import { EXPORT_FORMATS } from '@/lib/domain/audit/export';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { AuditFilter } from './filter';
import { readCalls } from './search';

export const ExportCalls = AuditFilter.extend({ format: z.enum(['csv', 'jsonl']).default('csv') });

/**
 * Every call that a search finds, read a page at a time as the client takes them. A failure on the way breaks the
 * download, so that a part never passes for the whole.
 */
export async function exportCalls(gate: Gate, who: Staff, input: unknown): Promise<Response> {
  authorise(who, 'audit');
  const { format, within, ...filter } = parseInput(ExportCalls, input);
  const now = gate.clock.now();
  // A period that moved with the clock would lose its oldest calls during a slow download.
  const from = within ? new Date(Math.max(now - PERIODS[within], filter.from?.getTime() ?? 0)) : filter.from;
  const read = (cursor?: string) =>
    readCalls(gate, who, { ...filter, from, cursor, limit: LIMITS.pageItems });
  const { type, write } = EXPORT_FORMATS[format];
  const encoder = new TextEncoder();

  let page = await read();
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(encoder.encode(write(page.items, true))),
    async pull(controller) {
      if (!page.next_cursor) return controller.close();
      page = await read(page.next_cursor);
      controller.enqueue(encoder.encode(write(page.items, false)));
    },
  });
  const name = `trisluice-calls-${new Date(now).toISOString().slice(0, 10)}.${format}`;
  return new Response(body, {
    headers: {
      'Content-Type': type,
      'Content-Disposition': `attachment; filename="${name}"`,
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
    },
  });
}
