import type { Node } from 'libpg-query';
import { LIMITS } from '@/lib/core/limits';
import type { Span } from '@/lib/domain/effects/types';

type Library = typeof import('libpg-query');

/** The console's bundle has its own copy of this module, and one load must serve both. */
const LIBRARY = Symbol.for('trisluice.sql-parser');
const shared = globalThis as { [LIBRARY]?: Library };

/** PostgreSQL's parser is WebAssembly, which loads asynchronously. All that follows is synchronous. */
export async function loadParsers(): Promise<void> {
  if (shared[LIBRARY]) return;
  // It finds its WebAssembly beside its own files, so it is not bundled.
  const library = await import(/* turbopackIgnore: true */ 'libpg-query');
  await library.loadModule();
  shared[LIBRARY] = library;
}

export const areParsersLoaded = () => shared[LIBRARY] !== undefined;

function library(): Library {
  const loaded = shared[LIBRARY];
  if (!loaded) throw new Error('SQL was parsed before loadParsers() had finished.');
  return loaded;
}

export interface Statement {
  tree: Node;
  /** Without its semicolon. */
  text: string;
  span: Span;
}

export type Split = { statements: Statement[] } | { problem: 'too_large' | 'unparsable'; message: string };

const TOO_LARGE = { problem: 'too_large', message: 'The SQL is too long or too deeply nested.' } as const;

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > LIMITS.sqlNesting || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** The statements in a text, by PostgreSQL's own grammar. After a crash, the library starts a fresh instance. */
export function splitSql(text: string, mostChars: number = LIMITS.sqlChars): Split {
  const { parseSync } = library();
  if (text.length > mostChars) return TOO_LARGE;
  try {
    const { stmts = [] } = parseSync(text);
    if (stmts.length > LIMITS.sqlStatements || isTooDeep(stmts)) return TOO_LARGE;
    // The parser counts UTF-8 bytes, and a span counts UTF-16 units.
    const bytes = new TextEncoder().encode(text);
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    const offsetOf = (byte: number) =>
      bytes.length === text.length ? byte : decoder.decode(bytes.subarray(0, byte)).length;
    const statements = stmts.flatMap(({ stmt, stmt_location: from = 0, stmt_len: length }) => {
      const span: Span = [offsetOf(from), length ? offsetOf(from + length) : text.length];
      return stmt ? [{ tree: stmt, text: text.slice(...span), span }] : [];
    });
    return statements.length > 0
      ? { statements }
      : { problem: 'unparsable', message: 'There is no statement.' };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return /^(stack depth|memory exhausted)/.test(message) ? TOO_LARGE : { problem: 'unparsable', message };
  }
}
