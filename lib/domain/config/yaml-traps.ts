import { isPair, isScalar, isSeq, visit, type Document, type Node, type Scalar } from 'yaml';

type Ancestors = readonly unknown[];

const PLAIN_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;

/** In a list of values, a `const` or a request's body, the author may have meant text. */
function mayBeText(ancestors: Ancestors): boolean {
  const keys = ancestors.filter(isPair).map(({ key }) => (isScalar(key) ? key.value : undefined));
  return isSeq(ancestors.at(-1)) || keys.at(-1) === 'const' || keys[2] === 'body';
}

function numberTrap(value: number, source: string, ambiguous: boolean): string | undefined {
  if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    return `the number ${source} cannot be held exactly; quote it if it is text`;
  }
  const respelled = /^[-+]?0[\dxo]/.test(source) || (ambiguous && source !== String(value));
  return respelled
    ? `${source} would be read as ${value}; write ${value}, or quote it if it is text`
    : undefined;
}

function scalarTrap({ value, source = '' }: Scalar, isKey: boolean, ambiguous: boolean): string | undefined {
  if (typeof value === 'number') return numberTrap(value, source, ambiguous);
  if (typeof value !== 'string') return undefined;
  if (isKey && value === '__proto__') return '"__proto__" cannot be a key';
  if (value.includes('\0')) return 'the text holds a NUL character; the file must be UTF-8 text';
  return value.isWellFormed() ? undefined : 'the text holds half of a surrogate pair';
}

/** What YAML would read, without a word, as something that its author did not mean. */
export function yamlTraps(document: Document, isJson: boolean): { node: Node; message: string }[] {
  const traps: { node: Node; message: string }[] = [];
  visit(document, {
    Value(key, node, ancestors) {
      const message =
        node.tag && !PLAIN_TAG.test(node.tag)
          ? `YAML reads ${node.tag} as a tag; put quotes around a value that starts with "!"`
          : isScalar(node) && scalarTrap(node, key === 'key', !isJson && mayBeText(ancestors));
      if (message) traps.push({ node, message });
    },
  });
  return traps;
}
