import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  visit,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { messageOf } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { remembered } from '@/lib/core/remembered';
import { parseYaml, TOO_DEEP } from './parse-yaml';
import { invalidConfig, type LineProblem, type Path } from './problems';
import { yamlTraps } from './yaml-traps';

export interface ConfigDocument {
  value: unknown;
  /** The line of the deepest part of the path that the file has. */
  lineOf(path: Path): number;
}

const PLAINER: Partial<Record<YAMLError['code'], string>> = {
  NON_STRING_KEY: 'a key must be plain text; put quotes around a value that starts with "{{"',
  BLOCK_AS_IMPLICIT_KEY: 'this line is indented wrongly, or holds a value with ": " that needs quotes',
};

/** What pasting leaves behind, and the parser's own message would not name. */
const STRAYS: [RegExp, string][] = [
  [/^\s*```/, 'remove the Markdown fence'],
  [/^\s*\/[/*]/, 'a comment starts with "#"'],
  [/^ *\u00A0|:\u00A0/, 'replace the no-break space with a plain one'],
];

/** Aliases can make a short file huge, or endless. */
function checkExpansion(root: unknown): void {
  let room = LIMITS.configBytes;
  const measure = (value: unknown, depth: number) => {
    room -= typeof value === 'string' ? value.length + 1 : 1;
    if (room < 0) throw new Error('its aliases expand to more than a configuration may hold');
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.nestingDepth) throw new Error(TOO_DEEP);
    if (!Array.isArray(value)) room -= Object.keys(value).join('').length;
    for (const member of Object.values(value)) measure(member, depth + 1);
  };
  measure(root, 1);
}

/** Each of a mapping's keys may have a problem, so they are not searched anew for each. */
const pairsOf = remembered(
  ({ items }: YAMLMap) =>
    new Map<unknown, Pair>(items.map((pair) => [isScalar(pair.key) && pair.key.value, pair])),
);

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? pairsOf(node).get(part) : undefined;
    const item = isSeq(node) ? node.items[Number(part)] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}

function parse(text: string): ConfigDocument | LineProblem[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => Math.max(1, lineCounter.linePos(offset).line);
  const document = parseYaml(text, lineCounter);
  const isJson = isMap(document.contents) && document.contents.flow === true;

  const syntaxProblem = ({ pos, code, message }: YAMLError) => {
    const line = lineAt(pos[0]);
    const source = text.split('\n')[line - 1] ?? '';
    return { line, message: STRAYS.find(([stray]) => stray.test(source))?.[1] ?? PLAINER[code] ?? message };
  };
  const problems = [
    ...yamlTraps(document, isJson).map(({ node, message }) => ({ line: lineAt(node.range?.[0]), message })),
    // One slip in the syntax sets off many more errors, which only mislead.
    ...document.errors.slice(0, 1).map(syntaxProblem),
  ];
  const anchors = new Set<string | undefined>();
  let aliases = 0;
  visit(document, {
    Value: (_key, node) => void anchors.add(node.anchor),
    Alias(_key, { source, range }) {
      if (++aliases > LIMITS.configAliases)
        throw new Error(`it has more than ${LIMITS.configAliases} aliases`);
      const message = `*${source} names no anchor; put quotes around a value that starts with "*"`;
      if (!anchors.has(source)) problems.push({ line: lineAt(range?.[0]), message });
    },
  });
  if (problems.length > 0) return problems;

  // The library counts the anchor itself as a use.
  const value: unknown = document.toJS({ maxAliasCount: LIMITS.configAliases + 1 });
  checkExpansion(value);
  return { value, lineOf: (path) => lineAt(offsetOf(document, path)) };
}

/** Reads YAML, and so JSON too. */
export function readDocument(text: string, fileName: string): ConfigDocument {
  const whole = (message: string) => invalidConfig(fileName, [{ line: 1, message }]);
  if (Buffer.byteLength(text) > LIMITS.configBytes) {
    throw whole(`the file is larger than ${LIMITS.configBytes / 2 ** 20} MB`);
  }
  if (text.includes('\0')) throw whole('the file is not UTF-8 text');
  let parsed;
  try {
    parsed = parse(text.replace(/\r\n?/g, '\n'));
  } catch (error) {
    throw whole(`the file cannot be read: ${messageOf(error)}`);
  }
  if (Array.isArray(parsed)) throw invalidConfig(fileName, parsed);
  return parsed;
}
