import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { startCluster } from '@/e2e/chaos/cluster';
import { packagePath } from '@/lib/settings/package-path';
import { neighbour } from './neighbour/neighbour';
import { printVerdicts } from './report';
import { retention } from './retention/retention';
import { scale } from './scale/scale';
import { ask } from './scratch';
import { speed } from './speed/speed';

const flag = { type: 'boolean' } as const;
const { values } = parseArgs({
  options: { json: flag, scale: flag, neighbour: flag, retention: flag, database: { type: 'string' } },
});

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
  const rows = await (
    values.retention ? retention : values.neighbour ? neighbour : values.scale ? scale : speed
  )(server.url);
  printVerdicts(rows);
  if (values.json) console.log(JSON.stringify({ rows }));
} finally {
  await server.close();
}
