import { closeSync, constants, writeFileSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, stat, statfs } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLockFile } from './lock';

/*
 * A running store is copied file by file, as PostgreSQL's own base backups are. The data files are of no one moment,
 * but opening the copy replays the write-ahead log from the last checkpoint, which gives the store as the end of that
 * log left it. So the log is copied last, and no checkpoint, which would drop part of it, may come in between.
 */

const COPY = 'backup.tmp';
/** The first is held while the files are copied, or during a checkpoint. The second is held while the copy exists. */
const LOCKS = { checkpoint: 'checkpoint.lock', copy: 'backup.lock' };
const [CONTROL, WAL] = ['global/pg_control', 'pg_wal'];

const ATTEMPTS = 3;
const LOCK_POLL_MS = 100;
/** A full disk stops the gate, so the copy leaves this much free. */
const SPARE_BYTES = 256 * 2 ** 20;

/** Made by the server, so that they are its own even if root takes the first backup. */
export function createBackupLocks(dataDir: string): void {
  for (const name of Object.values(LOCKS)) writeFileSync(join(dataDir, name), '', { flag: 'a', mode: 0o600 });
}

async function unlessLocked(path: string, work: () => Promise<unknown>): Promise<boolean> {
  const fd = tryLockFile(path);
  if (fd === undefined) return false;
  await work().finally(() => closeSync(fd));
  return true;
}

const removeCopy = (dataDir: string) => rm(join(dataDir, COPY), { recursive: true, force: true });

/** For work that takes a checkpoint. It also removes the copy of a backup that was killed, which an erasure would miss. */
export async function unlessBeingCopied(dataDir: string, work: () => Promise<unknown>): Promise<void> {
  await unlessLocked(join(dataDir, LOCKS.checkpoint), work);
  await unlessLocked(join(dataDir, LOCKS.copy), () => removeCopy(dataDir));
}

/** A file that has gone since it was listed was temporary, or its removal is in the log. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function* entriesIn(folder: string): AsyncGenerator<{ path: string; isFolder: boolean }> {
  for (const entry of (await readdir(folder, { withFileTypes: true }).catch(unlessGone)) ?? []) {
    const path = join(folder, entry.name);
    yield { path, isFolder: entry.isDirectory() };
    if (entry.isDirectory()) yield* entriesIn(path);
  }
}

async function refuseWithoutRoom(store: string): Promise<void> {
  let needed = SPARE_BYTES;
  for await (const { path } of entriesIn(store)) needed += (await stat(path).catch(unlessGone))?.size ?? 0;
  const { bavail, bsize } = await statfs(store);
  if (bavail * bsize >= needed) return;
  throw new Error(
    `While the gate runs, a backup needs ${Math.ceil(needed / 2 ** 20)} MiB free in ${dirname(store)}. Make room, or stop the gate first.`,
  );
}

/** False if a checkpoint came all the same, as one does when the server starts or stops. */
async function copyFiles(from: string, to: string): Promise<boolean> {
  const control = await readFile(join(from, CONTROL));
  async function copy(folder: string, wanted: (name: string) => boolean) {
    await mkdir(join(to, relative(from, folder)), { recursive: true, mode: 0o700 });
    for await (const { path, isFolder } of entriesIn(folder)) {
      const name = relative(from, path);
      if (!wanted(name)) continue;
      if (isFolder) await mkdir(join(to, name), { mode: 0o700 });
      else await copyFile(path, join(to, name), constants.COPYFILE_FICLONE).catch(unlessGone);
    }
  }
  await copy(from, (name) => !name.startsWith(WAL));
  await copy(join(from, WAL), () => true);
  return control.equals(await readFile(join(from, CONTROL)));
}

/**
 * Gives `work` a data folder that holds a copy of the store which a server has open. The server is asked nothing, so
 * its calls go on, and only someone who can read its folder gets the copy.
 */
export async function withLiveCopy(dataDir: string, work: (copyDir: string) => Promise<void>): Promise<void> {
  const [store, copyDir] = [join(dataDir, 'store'), join(dataDir, COPY)];
  async function copy() {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      await removeCopy(dataDir);
      await refuseWithoutRoom(store);
      if (await copyFiles(store, join(copyDir, 'store'))) return;
    }
    throw new Error('The gate kept starting or stopping while its store was copied. Try again.');
  }
  async function copyAndWork() {
    while (!(await unlessLocked(join(dataDir, LOCKS.checkpoint), copy))) await sleep(LOCK_POLL_MS);
    await work(copyDir);
  }
  // Another backup may have it, or the server for a moment.
  while (
    !(await unlessLocked(join(dataDir, LOCKS.copy), () => copyAndWork().finally(() => removeCopy(dataDir))))
  )
    await sleep(LOCK_POLL_MS);
}
