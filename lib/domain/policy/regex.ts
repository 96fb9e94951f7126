import { RE2JS } from '@bufbuild/re2';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '@/lib/core/limits';

export interface Pattern {
  test(text: string): boolean;
  /** Ajv tells patterns apart by this. */
  toString(): string;
}

const compiled = new LRUCache<string, RE2JS>({ max: 2_000, memoMethod: (source) => RE2JS.compile(source) });

/** Throws on what RE2 cannot match in linear time. */
export function linearPattern(source: string): Pattern {
  return compiled.memo(source);
}

/**
 * Matches in linear time, since agents choose the text. Look-around and back-references, which servers'
 * schemas do use, need the backtracking engine: there a long text throws, and the call is refused.
 */
export function compilePattern(source: string): Pattern {
  try {
    return linearPattern(source);
  } catch {
    const native = new RegExp(source, 'u');
    const test = (text: string) => {
      if (text.length <= LIMITS.backtrackingChars) return native.test(text);
      throw new Error(`the pattern ${source} takes at most ${LIMITS.backtrackingChars} characters`);
    };
    return { test, toString: () => source };
  }
}
