import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { note } from '@/lib/cli/terminal';
import type { Settings } from '@/lib/settings/settings';

interface Entry {
  level: string;
  msg?: string;
  err?: { message?: string; stack?: string };
}

function noteEntry(json: string): void {
  const { level, msg = '', err, ...fields } = JSON.parse(json) as Entry;
  const about = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  note([new Date().toTimeString().slice(0, 8), `${level}:`, msg, ...about].join(' '));
  const cause = level === 'warn' ? err?.message : (err?.stack ?? err?.message);
  for (const line of cause?.split('\n') ?? []) note(`  ${line}`);
}

/** JSON lines for a collector. A person at a terminal gets plain lines, and by default only what went wrong. */
export function createLogger(level: Settings['logLevel'], onTerminal: boolean): Logger {
  if (!onTerminal)
    return pino({ level: level ?? 'info', timestamp: stdTimeFunctions.isoTime }, destination(2));
  const formatters = { level: (name: string) => ({ level: name }) };
  return pino({ level: level ?? 'warn', base: null, timestamp: false, formatters }, { write: noteEntry });
}

/** An error that nothing was waiting for ends no other request. */
export function logStrayErrors(logger: Logger): void {
  for (const event of ['uncaughtException', 'unhandledRejection'])
    process.on(event, (err: unknown) => logger.error({ err }, 'An error was not handled.'));
}
