import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { startCluster } from '@/e2e/chaos/cluster';
import { packagePath } from '@/lib/settings/package-path';
import { neighbour } from './neighbour/neighbour';
import { paths } from './paths/paths';
import { printVerdicts, type Row } from './report';
import { retention } from './retention/retention';
import { scale } from './scale/scale';
import { ask } from './scratch';
import { growth } from './speed/growth';
import { againstPeers } from './speed/speed';

const flag = { type: 'boolean' } as const;
const PARTS = { peers: againstPeers, paths, growth, neighbour, retention, scale };
type Part = keyof typeof PARTS;
const USUAL: Part[] = ['peers', 'paths', 'growth', 'neighbour'];

const flags = Object.fromEntries(Object.keys(PARTS).map((part) => [part, flag])) as Record<Part, typeof flag>;
const { values } = parseArgs({ options: { ...flags, json: flag, database: { type: 'string' } } });
const named = (Object.keys(PARTS) as Part[]).filter((part) => values[part]);

async function describe(serverUrl: string): Promise<void> {
  const sql = `SELECT current_setting('server_version') AS version,
    current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' AS durable`;
  const [server] = await ask<{ version: string; durable: boolean }>(serverUrl, sql);
  if (!server?.durable) throw new Error('The server must have fsync and synchronous_commit on.');
  const { dependencies } = JSON.parse(readFileSync(packagePath('bench/package.json'), 'utf8'));
  console.log(`${availableParallelism()} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`);
  console.log(`Node ${process.versions.node}, PostgreSQL ${server.version} with fsync on`);
  console.log(
    `DBOS ${dependencies['@dbos-inc/dbos-sdk']}, LangGraph ${dependencies['@langchain/langgraph']}`,
  );
}

const server = values.database ? { url: values.database, close: () => undefined } : await startCluster();
try {
  await describe(server.url);
  const rows: Row[] = [];
  for (const part of named.length > 0 ? named : USUAL) rows.push(...(await PARTS[part](server.url)));
  printVerdicts(rows);
  if (values.json) console.log(JSON.stringify({ rows }));
} finally {
  await server.close();
}
