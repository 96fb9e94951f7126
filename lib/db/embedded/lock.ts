import { tryLock } from 'fs-native-extensions';
import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** Where locks are mandatory, one covers a byte past the text, which must stay readable. macOS locks only whole files. */
const RANGE = process.platform === 'win32' ? [1024, 1] : [];

/**
 * The file's descriptor, unless another holds the lock. The operating system holds it until that is closed, so it ends
 * with the process however that ends. The file is never removed: a new file would be a second lock.
 */
export function tryLockFile(path: string): number | undefined {
  const fd = openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600);
  if (tryLock(fd, ...RANGE)) return fd;
  closeSync(fd);
  return undefined;
}

export class FolderInUse extends Error {}

/** Two processes on one embedded store corrupt it. */
export function lockDataFolder(dataDir: string): () => void {
  const path = join(dataDir, 'store.lock');
  const fd = tryLockFile(path);
  if (fd === undefined) {
    throw new FolderInUse(
      `The data folder ${dataDir} is in use by another Trisluice server (process ${readFileSync(path, 'utf8')}). ` +
        'Stop that one, or name another folder with --data.',
    );
  }
  ftruncateSync(fd);
  writeSync(fd, String(process.pid));
  return () => closeSync(fd);
}
