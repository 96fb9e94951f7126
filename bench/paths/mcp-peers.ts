import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { packagePath } from '@/lib/settings/package-path';
import { payload } from '../workload';
import { mcpCaller } from './callers';
import { MCP_SERVER } from './site';

const START_TRIES = 100;

/** The official client, on the server's own pipes. */
export async function startDirect() {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: MCP_SERVER[0], args: [MCP_SERVER[1]] }));
  async function call() {
    assert(!(await client.callTool({ name: 'book', arguments: payload(0) })).isError);
    return 1;
  }
  return { call, close: () => client.close() };
}

/** `mcp-proxy`, which puts the same server on HTTP, and neither judges nor records. */
export async function startPassThrough() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const program = packagePath('bench/node_modules/.bin/mcp-proxy');
  const args = ['--host', '127.0.0.1', '--port', String(port), '--no-eventStore', '--', ...MCP_SERVER];
  const child = spawn(process.execPath, [program, ...args], { stdio: 'ignore' });
  const ended = once(child, 'exit');
  process.once('exit', () => child.kill());
  for (let tries = 0; tries < START_TRIES; tries++, await sleep(100)) {
    const send = await mcpCaller(`http://127.0.0.1:${port}/mcp`).catch(() => undefined);
    if (send) return { call: () => send('book', payload(0)), close: () => (child.kill(), ended) };
  }
  throw new Error('mcp-proxy did not start.');
}
