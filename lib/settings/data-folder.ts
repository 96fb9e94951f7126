import { chmodSync, mkdirSync } from 'node:fs';

/** Whoever can write in the data folder can write an approval, so it is its owner's alone. */
export function prepareDataFolder(dataDir: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  chmodSync(dataDir, 0o700);
}
