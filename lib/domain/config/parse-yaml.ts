import {
  Composer,
  type CST,
  type Document,
  isScalar,
  Lexer,
  type LineCounter,
  Parser,
  visit,
  YAMLParseError,
} from 'yaml';
import { LIMITS } from '@/lib/core/limits';

export const TOO_DEEP = `it nests deeper than ${LIMITS.nestingDepth} levels`;

/** The parser's stack also holds the document, and the scalar in hand. */
const DEEPEST_STACK = LIMITS.nestingDepth + 2;

/** Stops at the first level too many: a file of brackets would take a gigabyte to parse to its end. */
function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > DEEPEST_STACK) throw new Error(TOO_DEEP);
  }
  yield* parser.end();
}

function errorAt(offset: number, code: YAMLParseError['code'], message: string): YAMLParseError {
  return new YAMLParseError([offset, offset + 1], code, message);
}

/** The library's own check compares every pair of a mapping's keys. */
function noteRepeatedKeys(document: Document): void {
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value))
          document.errors.push(
            errorAt(key.range?.[0] ?? 0, 'DUPLICATE_KEY', 'this key appears twice in the same mapping'),
          );
        seen.add(key.value);
      }
    },
  });
}

/** The file's one document, in time that grows only with its length. Slips in its syntax are in `errors`. */
export function parseYaml(text: string, lines: LineCounter): Document {
  const composer = new Composer({ schema: 'core', merge: true, stringKeys: true, uniqueKeys: false });
  const [first, second] = composer.compose(tokensOf(text, lines), true, text.length);
  // Composing was told to give a document even for an empty file.
  const document = first as Document;
  noteRepeatedKeys(document);
  if (second)
    document.errors.push(
      errorAt(second.range[0], 'MULTIPLE_DOCS', 'a file holds one tenant, so one YAML document'),
    );
  return document;
}
