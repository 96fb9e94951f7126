import type { ServerResponse } from 'node:http';
import { linesRewriter, unmarkNumbers } from '@/lib/core/exact-numbers';

/** A call that takes longer than this has its headers sent ahead of its answer. */
const HEADERS_MS = 250;

/** Straight onto the socket, so that a prompt answer leaves in one write with its headers and its end. */
export async function sendAnswer(
  { status, headers, body }: Response,
  outgoing: ServerResponse,
): Promise<void> {
  const rewrite = linesRewriter(headers.get('content-type'), unmarkNumbers);
  outgoing.writeHead(status, [...headers].filter(([name]) => name !== 'content-length').flat());
  if (!body) return void outgoing.end();

  const reader = body.getReader();
  const cancel = () => void reader.cancel().catch(() => undefined);
  if (outgoing.destroyed) return cancel();
  outgoing.once('close', () => outgoing.writableEnded || cancel());
  const late = setTimeout(() => outgoing.flushHeaders(), HEADERS_MS);
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      outgoing.cork();
      setImmediate(() => outgoing.writableEnded || outgoing.uncork());
      outgoing.write(rewrite(read.value));
    }
    outgoing.end(rewrite());
  } catch {
    outgoing.destroy();
  } finally {
    clearTimeout(late);
  }
}
