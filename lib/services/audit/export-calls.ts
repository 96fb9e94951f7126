import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { service } from '@/lib/services/service';
import { PERIODS } from '@/lib/views/audit/calls';
import { EXPORT_FORMATS } from '@/lib/views/audit/export';
import { AuditFilter } from './call-filter';
import { readCalls, withWholeParams } from './search-calls';

export const ExportCalls = AuditFilter.extend({ format: z.enum(['csv', 'jsonl']).default('csv') });

/**
 * Every call that a search finds, read a page at a time as the client takes them. A failure on the way breaks the
 * download, so that a part never passes for the whole.
 */
export const exportCalls = service('audit', async (gate, who, input: unknown): Promise<Response> => {
  const { format, within, ...filter } = parseInput(ExportCalls, input);
  const now = gate.clock.now();
  // A period that moved with the clock would lose its oldest calls during a slow download.
  const from = within ? new Date(Math.max(now - PERIODS[within], filter.from?.getTime() ?? 0)) : filter.from;
  async function read(cursor?: string) {
    const page = await readCalls(gate, who, { ...filter, from, cursor, limit: LIMITS.pageItems });
    if (!page.incomplete) return page;
    throw new GateError(
      'unavailable',
      'Older calls are still being indexed, so the export would lack some. Try again soon.',
    );
  }
  const { type, write, whole } = EXPORT_FORMATS[format];
  const encoder = new TextEncoder();

  let page = await read();
  async function* parts() {
    for (let first = true; ; first = false) {
      if (!whole) yield write(page.items, first);
      // One at a time, since a page of the largest parameters would not fit in memory.
      else for (const call of page.items) yield write([await withWholeParams(gate, who, call)], first);
      if (!page.next_cursor) return;
      page = await read(page.next_cursor);
    }
  }
  const texts = parts();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await texts.next();
      return done ? controller.close() : controller.enqueue(encoder.encode(value));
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
});
