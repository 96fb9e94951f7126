import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@/lib/core/errors';
import type { Trust } from '@/lib/proof/anchor';
import { parseDocument, readDocument } from '@/lib/proof/document';
import { latestOf, Seal } from '@/lib/proof/seal';
import { parsePublicKey } from '@/lib/proof/signing';

export interface TrustOptions {
  seal?: string[];
  publicKey?: string[];
  signed?: string[];
}

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
};

/** Any error names the file. */
export function fromFile<Value>(path: string, read: (text: string) => Value): Value {
  try {
    const bytes = readFileSync(path);
    if (bytes.subarray(0, 4).includes(0))
      throw new Error('This is not UTF-8 text. If it was saved as UTF-16, save it again as UTF-8.');
    return read(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new Error(`${path}: ${CAUSES[(cause as { code?: string }).code ?? ''] ?? messageOf(cause)}`, {
      cause,
    });
  }
}

/** The file itself, or the JSON files at any depth of a folder. */
export function jsonFilesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /(^|\/)[^./][^/]*\.json$/i.test(name),
  );
  if (names.length === 0) throw new Error(`${path}: This folder holds no .json file.`);
  return names.sort().map((name) => join(path, name));
}

export function readSealFile(path: string): Seal {
  return fromFile(path, (text) => readDocument('seal', Seal, parseDocument('seal', text)));
}

function publicKeyIn(text: string): string {
  const key = parsePublicKey(text);
  if (key) return key;
  throw new Error('This is not an Ed25519 public key in PEM or hex. "trisluice seal public-key" prints one.');
}

export function readTrust({ seal = [], publicKey = [], signed = [] }: TrustOptions): Required<Trust> {
  return {
    seals: latestOf(seal.flatMap(jsonFilesAt).map(readSealFile)),
    publicKeys: publicKey.map((path) => fromFile(path, publicKeyIn)),
    signedTools: signed,
  };
}
