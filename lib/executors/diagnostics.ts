import type { Readable } from 'node:stream';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import { LIMITS } from '@/lib/core/limits';
import type { Mask } from '@/lib/domain/config/credentials/mask';
import { pacedText } from '@/lib/threads/paced';

const HOUR_MS = 3_600_000;
/** For the time, the level and the rest that the logger adds to each entry. */
const ENTRY_BYTES = 100;

type Source = { tenant: string } & ({ server: string } | { tool: string });

export type SourceLog = (level: 'info' | 'warn', said: Record<string, string>, message: string) => void;

/** Mask the text first: a cut secret would not be found. */
export function shortened(text: string): string {
  return text.length > LIMITS.diagnosticChars
    ? `${text.slice(0, LIMITS.diagnosticChars - 1).toWellFormed()}…`
    : text;
}

/** Logs what servers and programs say. Each has an allowance for the hour, which starting again does not renew. */
export class Diagnostics {
  private readonly hours = new LRUCache<string, { bytes: number; endsAt: number }>({ max: 10_000 });

  constructor(private readonly logger: Logger) {}

  of(source: Source): SourceLog {
    const key = JSON.stringify(source);
    return (level, said, message) => {
      let hour = this.hours.get(key);
      if (!hour || hour.endsAt <= Date.now())
        this.hours.set(key, (hour = { bytes: 0, endsAt: Date.now() + HOUR_MS }));
      if (hour.bytes > LIMITS.diagnosticBytes) return;
      const fields = {
        ...source,
        ...Object.fromEntries(Object.entries(said).map(([name, text]) => [name, shortened(text)])),
      };
      hour.bytes += Buffer.byteLength(JSON.stringify(fields) + message) + ENTRY_BYTES;
      if (hour.bytes <= LIMITS.diagnosticBytes) return this.logger[level](fields, message);
      const until = new Date(hour.endsAt).toISOString();
      this.logger.warn(
        { ...source, until },
        'Its diagnostics passed their limit, and are left out for the rest of the hour',
      );
    };
  }
}

const LINE_CHARS = 65_536;

/** Hands on whole lines, since a secret that two chunks share would be found in neither. A longer line is cut. */
export async function readMaskedLines(
  stream: Readable,
  mask: Mask,
  take: (line: string) => void,
): Promise<void> {
  let unfinished = '';
  const line = (text: string) => `${mask(text.slice(0, LINE_CHARS), text.length > LINE_CHARS)}\n`;
  for await (const piece of pacedText(stream)) {
    const lines = piece.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = (lines.pop() ?? '').slice(0, LINE_CHARS + 1);
    for (const text of lines) take(line(text));
  }
  if (unfinished) take(`${mask(unfinished, true)}\n`);
}
