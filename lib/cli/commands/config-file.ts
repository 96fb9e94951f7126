import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';

export async function readConfigFile(path: string): Promise<string> {
  // `end` is inclusive: one byte past the bound shows that a file is too large, without reading the rest.
  const bytes = await buffer(createReadStream(path, { end: LIMITS.configBytes })).catch((cause: unknown) => {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  });
  if (bytes.length > LIMITS.configBytes)
    throw new Error(`${path} is larger than ${LIMITS.configBytes / 2 ** 20} MB.`);
  if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8 text.`);
  return bytes.toString();
}
