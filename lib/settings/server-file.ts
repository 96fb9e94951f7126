import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { randomHex } from '@/lib/core/ids';
import { prepareDataFolder } from './data-folder';

const serverFileSchema = z.object({ url: z.string(), token: z.string() });

/** How commands on this machine reach the server that last started on a data folder. */
export type ServerFile = z.infer<typeof serverFileSchema>;

const pathIn = (dataDir: string) => join(dataDir, 'server.json');

export function writeServerFile(dataDir: string, { url, token }: ServerFile): void {
  prepareDataFolder(dataDir);
  const draft = `${pathIn(dataDir)}.${randomHex(4)}`;
  writeFileSync(draft, `${JSON.stringify({ url, token })}\n`, { mode: 0o600, flag: 'wx' });
  renameSync(draft, pathIn(dataDir));
}

/** Undefined if no server has started on this folder. */
export function readServerFile(dataDir: string): ServerFile | undefined {
  const path = pathIn(dataDir);
  if (!existsSync(path)) return undefined;
  const text = readFileSync(path, 'utf8');
  try {
    return serverFileSchema.parse(JSON.parse(text));
  } catch {
    throw new Error(`${path} is damaged. Start the server again, which rewrites it.`);
  }
}

/** Nodes can share a data folder, so a server takes away only the file that it wrote. */
export function removeServerFile(dataDir: string, token: string): void {
  const path = pathIn(dataDir);
  if (existsSync(path) && readFileSync(path, 'utf8').includes(token)) rmSync(path, { force: true });
}
