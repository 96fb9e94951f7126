import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pino } from 'pino';
import { z } from 'zod';
import type { GlobalOptions } from '@/lib/cli/remote';
import { counted, note, print, printJson } from '@/lib/cli/terminal';
import { messageOf } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { configJsonSchema } from '@/lib/domain/config/json-schema';
import type { Server } from '@/lib/domain/config/schema';
import { SCHEMA_FILE, STARTER_CONTEXT, starterConfig, type Found } from '@/lib/domain/config/starter';
import { snippetsFor } from '@/lib/domain/connect/snippets';
import { createExecutors } from '@/lib/executors/executors';
import { readDocument } from '@/lib/domain/config/read-document';
import { readSettings } from '@/lib/settings/settings';
import { readConfigFile } from './config-file';

const values = z.record(z.string(), z.string()).default({});
const Entry = z
  .object({ command: z.string(), args: z.array(z.string()), url: z.string(), disabled: z.boolean() })
  .partial()
  .extend({ env: values, headers: values });
const Servers = z.record(z.string(), Entry);
const ClientFile = z
  .object(
    { mcpServers: Servers, servers: Servers },
    'The file must be one JSON object with "mcpServers", and no comments.',
  )
  .partial();

async function serversIn(file: string): Promise<Server[]> {
  const { mcpServers, servers } = parseInput(
    ClientFile,
    readDocument(await readConfigFile(file), file).value,
  );
  const entries = Object.entries(mcpServers ?? servers ?? {}).filter(([, { disabled }]) => !disabled);
  if (entries.length === 0) throw new Error(`${file} has no "mcpServers".`);
  return entries.map(([given, { command, args = [], env, url, headers }]) => {
    const name =
      given
        .replaceAll(/[^\w.-]/g, '_')
        .replace(/^[^a-z0-9]+/i, '')
        .slice(0, 64) || 'server';
    if (command) return { name, command: [command, ...args], env };
    if (url && URL.canParse(url)) return { name, url, headers };
    throw new Error(`${file}: the server "${given}" has neither a command nor a url.`);
  });
}

/** Starts each server as its client would, and asks it for its tools. */
async function toolsOf(servers: Server[]): Promise<Found[]> {
  const executors = createExecutors(pino({ level: 'silent' }));
  const found: Found[] = [];
  for (const server of servers) {
    await executors.listTools('init', server).then(
      ({ tools }) => found.push({ server, tools }),
      (error: unknown) => note(`warning: left out. ${messageOf(error)}`),
    );
  }
  await executors.close();
  return found;
}

export async function init(
  file: string,
  { out, solo = false, tenant = 'main' }: GlobalOptions & { out: string; solo?: boolean },
): Promise<void> {
  if (existsSync(out)) throw new Error(`${out} exists. Name another file with --out.`);
  const found = await toolsOf(await serversIn(file));
  if (found.length === 0) throw new Error('No server listed its tools, so nothing was written.');
  const { text, wanted } = starterConfig(tenant, found, solo);
  writeFileSync(out, text, { flag: 'wx' });
  writeFileSync(join(dirname(out), SCHEMA_FILE), JSON.stringify(configJsonSchema()));

  const tools = counted(found.flatMap((each) => each.tools).length, 'tool');
  const lines = [
    `Wrote ${out}, with ${tools}. Read it, start "trisluice serve", and then:`,
    '',
    `  trisluice apply ${out}`,
    ...wanted.map(({ credential, from }) => `  trisluice credential set ${credential}   # type the ${from}`),
    `  trisluice user add you@example.com --role ${solo ? 'admin,approver,auditor' : 'admin,approver'}`,
    `  trisluice key create ${STARTER_CONTEXT} --agent assistant --owner you@example.com`,
    ...(solo ? [] : ['', 'A key’s owner cannot approve its calls, so add other approvers too.']),
    '',
    `In ${file}, put this in place of those servers, with that key:`,
    '',
    ...snippetsFor(readSettings().url ?? 'http://127.0.0.1:7420', 'KEY').bridge.split('\n'),
  ];
  lines.forEach((line) => print(line));
}

export function schema(): void {
  printJson(configJsonSchema());
}
