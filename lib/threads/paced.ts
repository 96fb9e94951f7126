import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';

/** Small enough that a piece of nothing but lines that cannot be parsed is soon dealt with. */
const PIECE_BYTES = 1_024;
const BURST_MS = 4;
const LONGEST_REST_MS = 20;

/**
 * Hands on what another program writes, in pieces. While its reader takes more than half of this thread's time, it
 * rests between them, and the writer has to wait. Nothing is dropped.
 */
export async function* paced(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  let [aheadMs, idleSince] = [0, performance.now()];
  for await (const chunk of source) {
    for (let from = 0; from < chunk.length; from += PIECE_BYTES) {
      const began = performance.now();
      aheadMs = Math.max(0, aheadMs - (began - idleSince));
      yield chunk.subarray(from, from + PIECE_BYTES);
      idleSince = performance.now();
      aheadMs = Math.min(aheadMs + idleSince - began, LONGEST_REST_MS);
      if (aheadMs > BURST_MS) await sleep(aheadMs);
    }
  }
}

/** The same as text, with no character split between two pieces. */
export async function* pacedText(source: AsyncIterable<Buffer>): AsyncGenerator<string, void> {
  const decoder = new StringDecoder();
  for await (const piece of paced(source)) yield decoder.write(piece);
  yield decoder.end();
}
