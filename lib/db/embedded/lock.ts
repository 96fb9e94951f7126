import { tryLock } from 'fs-native-extensions';
import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** The lock covers a byte past the text, which must stay readable where locks are mandatory. */
const LOCKED_BYTE = 1024;

/**
 * Two processes on one embedded store corrupt it. The operating system holds this lock, so it ends with the
 * process however that ends. The file is never removed: a new file would be a second lock.
 */
export function lockDataFolder(dataDir: string): () => void {
  const path = join(dataDir, 'store.lock');
  const fd = openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600);
  if (!tryLock(fd, LOCKED_BYTE, 1)) {
    closeSync(fd);
    throw new Error(
      `The data folder ${dataDir} is in use by another Trisluice server (process ${readFileSync(path, 'utf8')}). ` +
        'Stop that one, or name another folder with --data.',
    );
  }
  ftruncateSync(fd);
  writeSync(fd, String(process.pid));
  return () => closeSync(fd);
}
