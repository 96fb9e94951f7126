import { RE2JS } from '@bufbuild/re2';

export const BACKTRACKING_CHARS = 1_000;

export interface Pattern {
  test(text: string): boolean;
  /** Ajv tells patterns apart by this. */
  toString(): string;
}

/**
 * Matches in linear time, since agents choose the text. Look-around and back-references, which servers'
 * schemas do use, need the backtracking engine: there a long text throws, and the call is refused.
 */
export function compilePattern(source: string): Pattern {
  try {
    return RE2JS.compile(source);
  } catch {
    const native = new RegExp(source, 'u');
    const test = (text: string) => {
      if (text.length <= BACKTRACKING_CHARS) return native.test(text);
      throw new Error(`the pattern ${source} takes at most ${BACKTRACKING_CHARS} characters`);
    };
    return { test, toString: () => source };
  }
}
