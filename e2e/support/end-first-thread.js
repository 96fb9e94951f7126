import { isMainThread } from 'node:worker_threads';

// Loaded ahead of a server. SIGUSR2 then ends the first thread that it started, as running out of memory would.
if (isMainThread) process.once('worker', (worker) => process.once('SIGUSR2', () => worker.terminate()));
