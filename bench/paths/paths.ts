import { atLeast, atMost, figure, printTable, type Row } from '../report';
import { ask, scratch } from '../scratch';
import { startServer } from '../server';
import { interleaved, rateOf } from '../stats';
import { HELD_ABOVE } from '../tenant';
import { payload } from '../workload';
import { httpCaller, mcpCaller } from './callers';
import { firstToken } from './first-token';
import { startDirect, startPassThrough } from './mcp-peers';
import { oneLock } from './one-lock';
import { setUpPaths } from './site';
import { countingRelay } from './statements';
import { startTarget } from './target';

const CALLERS = 16;
const ROUNDS = 5;
const CELL_MS = 2_000;

const PLAIN = 'A plain call, over HTTP to an HTTP tool';
const LIMITED = 'With one limit, far from its cap';
const MCP_DOOR = 'Over MCP with one key, to the HTTP tool';
const MCP_TOOL = 'Over MCP with one key, to an MCP tool';

/** Each resolves to the number of calls that it made. */
async function pathsAt(url: string, keys: string[]): Promise<Record<string, () => Promise<number>>> {
  const callers = keys.map((key) => httpCaller(url, key));
  let turn = 0;
  const next = () => callers[turn++ % callers.length] as ReturnType<typeof httpCaller>;
  const overMcp = await mcpCaller(`${url}/api/mcp`, keys[0]);
  const line = () => ({ command: `grep -rn ${payload(0).id} src | sort | head -20 && git status --short` });
  return {
    [PLAIN]: () => next().runOf('plain', payload),
    [LIMITED]: () => next().runOf('limited', payload),
    'A shell line that is parsed, and only reads': () => next().runOf('shell', line),
    'A call that is held, with its flags': () =>
      next().runOf('plain', (n) => ({ ...payload(n), amount: HELD_ABOVE + 1 + n }), 'pending'),
    [MCP_DOOR]: () => overMcp('plain', payload(0)),
    [MCP_TOOL]: () => overMcp('book', payload(0)),
  };
}

async function callsIn(ms: number, path: () => Promise<number>) {
  let [calls, repeats] = [0, 0];
  const rate = await rateOf(CALLERS, ms, async () => {
    const made = await path();
    [calls, repeats] = [calls + made, repeats + 1];
  });
  return { calls, perSecond: (rate * calls) / repeats };
}

/** The paths that real tools take, each through the built server. */
export async function paths(serverUrl: string): Promise<Row[]> {
  const closers: (() => unknown)[] = [];
  const kept = <Part extends { close(): unknown }>(part: Part) => (closers.unshift(() => part.close()), part);
  const store = await scratch(serverUrl);
  try {
    const target = kept(await startTarget());
    const keys = await setUpPaths(store, target.host);
    const server = kept(await startServer(store));
    const all = {
      ...(await pathsAt(server.url, keys)),
      'The MCP tool, through mcp-proxy': kept(await startPassThrough()).call,
      'The MCP tool, directly': kept(await startDirect()).call,
    };
    const measurements = Object.values(all).map(
      (path) => async () => (await callsIn(CELL_MS, path)).perSecond,
    );
    await interleaved(1, measurements);
    await ask(store.url, 'ANALYZE');
    const figures = await interleaved(ROUNDS, measurements);
    const rates = new Map(Object.keys(all).map((name, at) => [name, figures[at] ?? NaN]));
    const share = (name: string) => (rates.get(name) ?? NaN) / (rates.get(PLAIN) ?? NaN);

    await firstToken(server.url, keys[1] as string, target.host);
    const lockRows = await oneLock(httpCaller(server.url, keys[0] as string), target);
    await server.close();

    const relay = kept(await countingRelay(store.url));
    const counted = kept(await startServer({ ...store, url: relay.url }));
    const statements = new Map<string, number>();
    for (const [name, path] of Object.entries(await pathsAt(counted.url, keys))) {
      await path();
      const before = relay.count();
      const { calls } = await callsIn(CELL_MS, path);
      statements.set(name, (relay.count() - before) / calls);
    }

    printTable(
      [`${CALLERS} callers`, 'Calls a second', 'Of a plain call’s', 'Statements a call'],
      [...rates].map(([name, rate]) => [
        name,
        figure(rate),
        share(name).toFixed(2),
        figure(statements.get(name)),
      ]),
    );
    return [
      atLeast(`${LIMITED}: of a plain call’s rate`, share(LIMITED), 0.7),
      atLeast(`${MCP_DOOR}: of a plain call’s rate`, share(MCP_DOOR), 0.6),
      atLeast(`${MCP_TOOL}: of a plain call’s rate`, share(MCP_TOOL), 0.6),
      atMost(`${MCP_TOOL}: statements a call`, statements.get(MCP_TOOL) ?? NaN, 4),
      ...lockRows,
    ];
  } finally {
    for (const close of closers) await close();
    await store.remove();
  }
}
