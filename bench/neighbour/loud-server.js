import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

/* An MCP server that says too much: over stdio, or with `--http` on a free loopback port, which it prints. */

const FLOOD_MS = 1_000;
const LARGE_BYTES = 15_000_000;

const rpc = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });
const NOTICE = rpc({ method: 'notifications/message', params: { level: 'info', data: 'Working' } });

async function flood(stream, line) {
  const lines = line.repeat(Math.ceil(65_536 / line.length));
  for (const until = performance.now() + FLOOD_MS; performance.now() < until;)
    if (!stream.write(lines)) await once(stream, 'drain');
  return 'Done';
}

function largeText() {
  const row = () => `${randomBytes(12).toString('hex')},paid,EUR,supplier invoice of the second quarter\n`;
  return Array.from({ length: Math.floor(LARGE_BYTES / row().length) }, row).join('');
}

/** `framed` gives a line as it goes onto `output`. */
async function resultOf({ method, params }, output, framed) {
  const tools = {
    large: largeText,
    flood_errors: () => flood(process.stderr, '.\n'),
    flood_text: () => flood(output, framed('.')),
    flood_notices: () => flood(output, framed(NOTICE)),
  };
  if (method === 'initialize') {
    const serverInfo = { name: 'loud', version: '1' };
    return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } };
  }
  if (method === 'tools/list')
    return {
      result: { tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) },
    };
  if (method === 'tools/call')
    return { result: { content: [{ type: 'text', text: await tools[params.name]() }] } };
  return { error: { code: -32601, message: 'Method not found' } };
}

async function answer(request, output, framed) {
  output.write(framed(rpc({ id: request.id, ...(await resultOf(request, output, framed)) })));
}

if (process.argv.includes('--http')) {
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST') return response.writeHead(405).end();
    const request = JSON.parse(Buffer.concat(await incoming.toArray()));
    if (request.id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await answer(request, response, (line) => `data: ${line}\n\n`);
    response.end();
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
  process.stdin.on('end', () => process.exit()).resume();
} else {
  for await (const line of createInterface(process.stdin)) {
    const request = JSON.parse(line);
    if (request.id !== undefined) void answer(request, process.stdout, (text) => `${text}\n`);
  }
}
