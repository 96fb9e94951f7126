import { PGlite } from '@electric-sql/pglite';
import fs from 'node:fs';
import { dirname, join } from 'node:path';

/** `-F` turns fsync off, and the default way to sync the WAL, fdatasync, does nothing under Emscripten. */
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  '-c',
  'wal_sync_method=fsync',
];

/**
 * Emscripten's file system has no fsync of its own. This leans on its internals, so PGlite's version is pinned
 * and a test counts the syncs. It is in place before PostgreSQL starts, so that crash recovery syncs too.
 * @type {import('@electric-sql/pglite').Extension}
 */
const realFsync = {
  name: 'fsync',
  setup: async (_db, options) => ({
    emscriptenOpts: { ...options, preRun: [...options.preRun, addFsync] },
  }),
};

/** @param {{ NODEFS: { stream_ops: object, tryFSOperation(operation: () => void): void } }} module */
function addFsync({ NODEFS }) {
  /** @param {{ nfd: number }} stream */
  const fsync = (stream) => {
    NODEFS.tryFSOperation(() => fs.fsyncSync(stream.nfd));
    return 0;
  };
  Object.assign(NODEFS.stream_ops, { fsync });
}

/** @param {string} folder */
export async function openPglite(folder) {
  if (!fs.existsSync(folder)) await create(folder);
  return PGlite.create({
    dataDir: folder,
    startParams: START_PARAMS,
    extensions: { realFsync },
    onStderr: stopOnPanic,
  });
}

/**
 * The folder gets its name only once it is whole and on disk, so a first start can be killed at any point.
 * @param {string} folder
 */
async function create(folder) {
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  const db = await PGlite.create({ dataDir: draft });
  await db.close();
  for (const name of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' })) sync(join(draft, name));
  sync(draft);
  fs.renameSync(draft, folder);
  sync(dirname(folder));
}

/** @param {string} path */
function sync(path) {
  const fd = fs.openSync(path, 'r');
  fs.fsyncSync(fd);
  fs.closeSync(fd);
}

/**
 * PostgreSQL must not go on after a panic, such as a failed write to the WAL, and PGlite would let it.
 * This ends the worker thread, not the process. The next connection starts another, which recovers from the WAL.
 * @param {string} line
 */
function stopOnPanic(line) {
  if (/^[\d :.-]+\w+ \[\d+\] PANIC: /.test(line)) process.exit(1);
  return false;
}
