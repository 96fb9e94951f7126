import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomHex } from '@/lib/core/ids';
import { prepareDataFolder } from './data-folder';

export interface VaultKey {
  bytes: Buffer;
  /** The variable or the file that it came from, for messages. */
  source: string;
}

export const vaultKeyPath = (dataDir: string) => join(dataDir, 'vault.key');

function parseKey(text: string, source: string): VaultKey {
  if (/^[\da-f]{64}$/i.test(text.trim())) return { bytes: Buffer.from(text.trim(), 'hex'), source };
  throw new Error(`${source} must hold 64 hexadecimal digits, as "openssl rand -hex 32" prints them.`);
}

/** The setting wins over the file. */
export function readVaultKey(dataDir: string): VaultKey | undefined {
  const set = process.env.TRISLUICE_VAULT_KEY;
  if (set) return parseKey(set, 'TRISLUICE_VAULT_KEY');
  const path = vaultKeyPath(dataDir);
  return existsSync(path) ? parseKey(readFileSync(path, 'utf8'), path) : undefined;
}

/** Nodes can share a data folder. Of those that race, one makes the key, and none sees half of it. */
export function createVaultKey(dataDir: string): VaultKey {
  prepareDataFolder(dataDir);
  const path = vaultKeyPath(dataDir);
  const draft = `${path}.${randomHex(4)}`;
  writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flag: 'wx', flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft);
  }
  return parseKey(readFileSync(path, 'utf8'), path);
}

/** The id of a key that the operator has given up. What it sealed no longer keeps a node from starting. */
export function lostVaultKeyId(): string | undefined {
  return process.env.TRISLUICE_VAULT_LOST_KEY || undefined;
}
