import type { z } from 'zod';
import { isJsonObject, type JsonObject } from '@/lib/core/json';
import { pathTo } from '@/lib/core/parse-json';

export type ProofFault =
  | 'cut_off'
  | 'wrong_format'
  | 'newer_format'
  | 'altered'
  | 'untrusted_key'
  | 'seal_mismatch'
  | 'seal_unrelated';

/** A file that does not verify. Its message names the cause, and is fit to show. */
export class ProofError extends Error {
  override readonly name = 'ProofError';

  constructor(
    readonly fault: ProofFault,
    message: string,
  ) {
    super(message);
  }
}

export type DocumentKind = 'bundle' | 'proof' | 'seal';
const VERSIONS: Record<DocumentKind, number> = { bundle: 2, proof: 1, seal: 1 };

export function altered(kind: DocumentKind, problem: string): ProofError {
  return new ProofError('altered', `The ${kind} has been altered: ${problem}.`);
}

export function parseDocument(kind: DocumentKind, text: string): JsonObject {
  const json = text.replace(/^\uFEFF/, '').trim();
  if (json === '') throw new ProofError('cut_off', `The ${kind} is cut off: the file is empty.`);
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    if (json.startsWith('{') && staysOpen(json)) {
      const bytes = Buffer.byteLength(text).toLocaleString('en');
      throw new ProofError('cut_off', `The ${kind} is cut off: it ends after ${bytes} bytes, in mid-JSON.`);
    }
    if (json.includes(`"trisluice.${kind}"`)) throw altered(kind, 'it is no longer valid JSON');
  }
  if (!isJsonObject(value))
    throw new ProofError('wrong_format', `This is not a ${kind}: it is not a JSON object.`);
  return value;
}

/** The format and its version are read first: a newer file may have any shape. */
export function readDocument<Schema extends z.ZodType>(
  kind: DocumentKind,
  schema: Schema,
  document: JsonObject,
): z.output<Schema> {
  const { format, version } = document;
  if (format !== `trisluice.${kind}`) {
    throw new ProofError('wrong_format', `This is not a ${kind}: its "format" is not "trisluice.${kind}".`);
  }
  if (typeof version === 'number' && version > VERSIONS[kind]) {
    throw newerFormat(`The ${kind} is in format version ${version}`, VERSIONS[kind]);
  }
  const { data, error } = schema.safeParse(document);
  const [issue] = error?.issues ?? [];
  if (issue)
    throw altered(kind, `${issue.path.join('.') || 'its top level'} is malformed (${issue.message})`);
  // Hashing would take half a surrogate pair for U+FFFD, and canonical JSON has no form for one.
  const broken = pathTo(document, (leaf) => typeof leaf === 'string' && !leaf.isWellFormed());
  if (broken) throw altered(kind, `${broken.join('.')} holds half of a surrogate pair`);
  return data as z.output<Schema>;
}

export function newerFormat(what: string, known: number): ProofError {
  return new ProofError(
    'newer_format',
    `${what}, which is newer than this Trisluice reads (version ${known}). Upgrade Trisluice.`,
  );
}

/** Whether the text ends before its outermost bracket has closed. */
function staysOpen(json: string): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (inString && character === '\\') at += 1;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '{' || character === '[') depth += 1;
    else if ((character === '}' || character === ']') && --depth === 0) return false;
  }
  return true;
}
