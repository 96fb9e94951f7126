import { isGateError } from '@/lib/core/errors';
import type { Gate } from '@/lib/runtime/gate';

const EVERY_MS = 250;

/** Answers in lines of JSON: `{progress}` now and then, and last `{result}` or `{error}`. The work ends if the reader leaves. */
export function streamProgress(
  { logger }: Gate,
  work: (report: (progress: object) => void) => Promise<object>,
): Response {
  let [left, toldAt] = [false, 0];
  const lines = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (line: object) => controller.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
      const report = (progress: object) => {
        if (left) throw new Error('The reader has left.');
        if (performance.now() - toldAt < EVERY_MS) return;
        toldAt = performance.now();
        send({ progress });
      };
      const failure = (err: unknown) => {
        if (!left && !isGateError(err)) logger.error({ err }, 'a long request failed');
        return { error: isGateError(err) ? err.message : 'The server failed. Its log says why.' };
      };
      void work(report)
        .then((result) => ({ result }), failure)
        .then((last) => {
          if (left) return;
          send(last);
          controller.close();
        });
    },
    cancel: () => void (left = true),
  });
  return new Response(lines, { headers: { 'content-type': 'application/x-ndjson' } });
}
