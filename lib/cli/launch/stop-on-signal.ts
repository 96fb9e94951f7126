import type { Logger } from 'pino';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Returns a function that undoes it. A repeated signal does not hurry the stop: under npm, one Ctrl-C arrives twice.
 */
export function stopOnSignal(close: () => Promise<void>, logger: Logger): () => void {
  function stop(signal: string) {
    logger.info({ signal }, 'Stopping once the calls in flight have recorded their outcomes.');
    close().then(
      () => process.exit(0),
      (err: unknown) => {
        logger.error({ err }, 'The server did not stop cleanly.');
        process.exit(1);
      },
    );
  }
  for (const signal of SIGNALS) process.on(signal, stop);
  return () => SIGNALS.forEach((signal) => process.off(signal, stop));
}
