// Node loads this file as it is, from the sources and from the package alike, so it and its imports are JavaScript.
import { parentPort, workerData } from 'node:worker_threads';
import { openPglite } from './pglite.js';

if (!parentPort) throw new Error('This file runs in a worker thread.');
const port = parentPort;
const db = await openPglite(workerData);

/** @type {Uint8Array | undefined} */
let greeting;

/** @param {Uint8Array} messages */
async function exchange(messages) {
  /** @type {Uint8Array[]} */
  const parts = [];
  await db.execProtocolRawStream(messages, {
    syncToFs: false,
    onRawData: (part) => parts.push(part.slice()),
  });
  return Buffer.concat(parts);
}

/**
 * The session outlives its connections, so a new one must not find the last one's transaction or statements.
 * @param {Uint8Array} startup
 */
async function connect(startup) {
  if (db.isInTransaction()) await db.exec('ROLLBACK');
  await db.exec('DISCARD ALL');
  return (greeting ??= await exchange(startup));
}

/** @param {Uint8Array | 'stop'} request */
async function handle(request) {
  if (request !== 'stop') return port.postMessage(await (request[0] === 0 ? connect : exchange)(request));
  await db.close();
  process.exit(0);
}

let turn = Promise.resolve();
port.on('message', (request) => {
  turn = turn.then(() => handle(request));
});
port.postMessage('ready');
