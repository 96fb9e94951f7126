import { ChildProcess } from 'node:child_process';
import dns from 'node:dns/promises';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { vi } from 'vitest';

/**
 * Until it is lifted, this process connects only to the hosts and ports of these URLs and of the tests' database,
 * resolves no name, and starts no program. A mutated address or command fails as one that does not exist would.
 */
export function raiseFence(urls: string[]): () => void {
  const database = process.env.TEST_DATABASE_URL;
  const open = [...urls, ...(database ? [database] : [])]
    .map((url) => new URL(url))
    .map(({ hostname, port }) => `${hostname}:${port || 5432}`);
  const { connect } = Socket.prototype;
  const { spawn } = ChildProcess.prototype;
  const fenced = (code) => Object.assign(new Error('The test’s fence is up.'), { code });

  const spies = [
    vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (...given) {
      const [first, second] = given.flat();
      const { host, port, path } = typeof first === 'object' ? first : { port: first, host: second };
      if (!path && open.includes(`${host}:${port}`)) return connect.apply(this, given);
      this.connecting = true;
      setImmediate(() => this.destroy(fenced('ECONNREFUSED')));
      return this;
    }),
    vi.spyOn(dns, 'lookup').mockImplementation(() => Promise.reject(fenced('ENOTFOUND'))),
    vi.spyOn(ChildProcess.prototype, 'spawn').mockImplementation(function (options) {
      return spawn.call(this, { ...options, file: '/nonexistent/fenced' });
    }),
  ];
  syncBuiltinESMExports();
  return () => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  };
}
