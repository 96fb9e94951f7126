import { randomUUID } from 'node:crypto';
import type { Json } from './json';
import { replaceInexact } from './parse-json';

/*
 * MCP's libraries parse and print JSON themselves, and would round a number that a double cannot hold. So it passes
 * through them as a marked string. The mark is never sent, so nobody can forge one.
 */
const MARK = `${randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}([-+.\\deE]+)"`, 'g');

const marked = (literal: string): string => MARK + literal;

/** The number that a marked string stands for, as it was written. */
export function literalOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value.startsWith(MARK) ? value.slice(MARK.length) : undefined;
}

/** Takes JSON text, or whole lines of it. */
export function markNumbers(text: string): string {
  return replaceInexact(text, (literal) => `"${marked(literal)}"`);
}

export function unmarkNumbers(text: string): string {
  return text.replace(MARKED, '$1');
}

/** Takes a JSON or event-stream body piece by piece, and then nothing. Each time it gives the lines that are whole, with their JSON rewritten. */
export function linesRewriter(contentType: string | null, rewrite: (text: string) => string) {
  const each = /event-stream/i.test(contentType ?? '')
    ? (text: string) => text.replace(/^data:[^\r\n]*/gm, rewrite)
    : rewrite;
  const decoder = new TextDecoder();
  let unfinished = '';
  return (bytes?: Uint8Array): string => {
    if (!bytes) return each(unfinished + decoder.decode());
    const piece = decoder.decode(bytes, { stream: true });
    const end = Math.max(piece.lastIndexOf('\n'), piece.lastIndexOf('\r')) + 1;
    const whole = end > 0 ? each(unfinished + piece.slice(0, end)) : '';
    unfinished = end > 0 ? piece.slice(end) : unfinished + piece;
    return whole;
  };
}

/** A JSON or event-stream response whose JSON has gone through `rewrite`. A stream is passed on as it comes. */
export function rewriteJson(response: Response, rewrite: (text: string) => string): Response {
  const type = response.headers.get('content-type') ?? '';
  if (!response.body || !/json|event-stream/i.test(type)) return response;
  const next = linesRewriter(type, rewrite);
  const lines = new TransformStream<Uint8Array, Uint8Array>({
    transform: (bytes, output) => output.enqueue(Buffer.from(next(bytes))),
    flush: (output) => output.enqueue(Buffer.from(next())),
  });
  const headers = new Headers(response.headers);
  headers.delete('content-length');
  return new Response(response.body.pipeThrough(lines), { status: response.status, headers });
}
