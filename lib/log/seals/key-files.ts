import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { randomHex } from '@/lib/core/ids';
import { Hex32, type Signer, signerOf } from '@/lib/proof/signing';

/** The private keys in a data folder, a file each, so that a rotation that is cut short loses neither key. */
export class KeyFiles {
  readonly folder: string;

  constructor(dataDir: string) {
    this.folder = join(dataDir, 'seal-keys');
  }

  read(): Signer[] {
    if (!existsSync(this.folder)) return [];
    return readdirSync(this.folder)
      .filter((name) => name.endsWith('.key'))
      .flatMap((name) => Hex32.safeParse(textOf(join(this.folder, name)).trim()).data ?? [])
      .map(signerOf);
  }

  /** The key is on disk before the database hears of it. */
  async create(): Promise<Signer> {
    const seed = randomHex(32);
    const signer = signerOf(seed);
    const path = this.pathOf(signer);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.new`, `${seed}\n`, { mode: 0o600 });
    await flush(`${path}.new`, 'r+');
    renameSync(`${path}.new`, path);
    if (process.platform !== 'win32') await flush(this.folder, 'r');
    return signer;
  }

  remove(signer: Signer): void {
    rmSync(this.pathOf(signer), { force: true });
  }

  private pathOf({ key_id }: Signer): string {
    return join(this.folder, `${key_id}.key`);
  }
}

/** A node that shares the folder may have removed the file since it was listed. */
function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as { code?: string }).code === 'ENOENT') return '';
    throw error;
  }
}

async function flush(path: string, flags: string): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}
