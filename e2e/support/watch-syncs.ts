import fs from 'node:fs';
import { openPglite } from '@/lib/db/embedded/pglite.js';

/** Opens a store in this thread, where its calls to the file system can be watched. */
export async function watchSyncs(folder: string) {
  const db = await openPglite(folder);
  const { fsyncSync } = fs;
  const syncedInodes: number[] = [];
  fs.fsyncSync = (fd) => {
    fsyncSync(fd);
    syncedInodes.push(fs.fstatSync(fd).ino);
  };
  return { db, syncedInodes, close: () => db.close().finally(() => (fs.fsyncSync = fsyncSync)) };
}
