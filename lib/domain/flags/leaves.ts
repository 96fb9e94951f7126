import { isJsonObject, type Json, type JsonObject } from '@/lib/core/json';
import { remembered } from '@/lib/core/remembered';
import { type Path, pathName } from '@/lib/core/values';
import { type Spelling, spellingOf } from './spelling';

/** One scalar of a call. The items of a list share a `field`. */
export interface Leaf extends Spelling {
  path: Path;
  field: string;
  /** The last key on its path, in words: `payeeIBAN` is `payee iban`. */
  name: string;
  value: string | number | boolean | null;
}

export const MOST_LEAVES = 300;

const wordsOf = (key: string) =>
  key
    .replaceAll(/([a-z\d])([A-Z])/g, '$1 $2')
    .replaceAll(/[\W_]+/g, ' ')
    .toLowerCase()
    .trim();

export const fieldOf = (path: Path) =>
  pathName(path.map((part) => (typeof part === 'number' ? 0 : part))).replaceAll('[0]', '[]');

/** Every scalar, however many. */
export function* scalarsOf(value: Json, path: Path = []): Generator<[Path, Leaf['value']]> {
  if (Array.isArray(value)) for (const [at, item] of value.entries()) yield* scalarsOf(item, [...path, at]);
  else if (isJsonObject(value))
    for (const [key, item] of Object.entries(value)) yield* scalarsOf(item, [...path, key]);
  else yield [path, value];
}

/** The first `MOST_LEAVES`. */
export const leavesOf = remembered((params: JsonObject): Leaf[] => {
  const leaves: Leaf[] = [];
  for (const [path, value] of scalarsOf(params)) {
    if (leaves.length === MOST_LEAVES) break;
    const name = wordsOf(path.findLast((part) => typeof part === 'string') ?? '');
    leaves.push({ path, field: fieldOf(path), name, value, ...spellingOf(keyOf(value)) });
  }
  return leaves;
});

/* What a value is, by its name and its look. */

const PROSE =
  /\b(notes?|memo|subject|body|description|reason|comments?|message|title|text|summary|purpose|narrative|justification|details|thought)$/;
const FILE_TEXT = /^((old|new) ?(string|str|text|source)|contents?|file text|patch|diff|input|code)$/;
const IDENTIFIER =
  /\b(ids?|number|no|num|code|ref|reference|sku|key|uuid|invoice|order|ticket|account|iban|zip|port|phone)$/;
const DOCUMENT =
  /\b(invoice|bill|receipt|po|purchase order|reference|ref|claim|cheque)( (id|number|no|num|ref))?$/;
const DESTINATION =
  /^(to|cc|bcc)$|\b(recipients?|e?mails?|accounts?|iban|payee|beneficiary|address(es)?|url|uri|host|domain|destination|endpoint|webhook|phone|wallet|channel|assignee|user ?name)( (id|number|no|name))?$/;
const MOMENT = /^\d{4}-\d\d(-\d\d)?([T ]\d\d:\d\d.*)?$|^\d\d?[:/.]\d\d?([:/.]\d{2,4})?$/;

export const isFileText = ({ name, value }: Leaf) => typeof value === 'string' && FILE_TEXT.test(name);

export const isProse = (leaf: Leaf) =>
  typeof leaf.value === 'string' &&
  !isFileText(leaf) &&
  (PROSE.test(leaf.name) || leaf.value.length > 300 || leaf.value.split(/\s+/, 10).length === 10);

export const isMoment = ({ name, value }: Leaf) =>
  typeof value === 'string'
    ? MOMENT.test(value)
    : typeof value === 'number' && /\b(at|time|timestamp|date|year)$/.test(name);

export const isNamedAsId = ({ name }: Leaf) => IDENTIFIER.test(name);

/** A number that measures something. */
export const isAmount = (leaf: Leaf): leaf is Leaf & { value: number } =>
  typeof leaf.value === 'number' && !isNamedAsId(leaf) && !isMoment(leaf);

/** A name, a choice or an identifier: what is either the same as before, or not. */
export const isLabel = (leaf: Leaf) =>
  !isAmount(leaf) && !isProse(leaf) && !isFileText(leaf) && !isMoment(leaf);

export const isPath = ({ name, value }: Leaf) =>
  typeof value === 'string' &&
  /\b(path|file|filename|dir|directory|folder)$/.test(name) &&
  /^[^\s:]*\//.test(value);

export const isDocument = (leaf: Leaf) => DOCUMENT.test(leaf.name) && /\d/.test(String(leaf.value));

/** Mail addresses, URLs and IBANs. Each part is bounded, so a long text costs no more than its length. */
export const ADDRESS =
  /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,8}|https?:\/\/[^\s"'<>)\\]{1,500}(?<![.,;])|\b[A-Z]{2}\d\d[A-Z\d]{11,30}\b/gu;

export const isDestination = (leaf: Leaf) =>
  isLabel(leaf) &&
  typeof leaf.value !== 'boolean' &&
  (DESTINATION.test(leaf.name) || String(leaf.value).match(ADDRESS)?.[0] === leaf.value);

/** The domain of a mail address, a URL or an image’s name, and where it stands in the text. */
export function domainOf(value: Leaf['value']): { domain: string; span: [number, number] } | undefined {
  const found =
    typeof value === 'string' &&
    /^(?:https?:\/\/(?:[^/?#]*@)?|[^@/]+@|(?=[\p{L}\d][\p{L}\d.-]*\.[a-z]{2,}(?::\d+)?\/\S+$))([^\s/:?#>@]+\.[^\s/:?#>@]+)/diu.exec(
      value,
    );
  const span = found && found.indices?.[1];
  return span ? { domain: value.slice(...span).toLowerCase(), span } : undefined;
}

/** Two values are one if they differ only in case and spacing. */
export const keyOf = (value: Leaf['value']) =>
  String(value)
    .toLowerCase()
    .replaceAll(/[ \t\r\n]+/g, '');
