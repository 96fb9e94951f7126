import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '@/lib/settings/package-path';
import { httpAs } from '../../support/http';
import { openShell } from '../../support/shell';

const README = [...readFileSync(packagePath('README.md'), 'utf8').matchAll(/```\w+\n(.*?)```/gs)].map(
  ([, code]) => code,
);
const commandsIn = (snippet) =>
  snippet
    .trim()
    .split('\n')
    .map((line) => line.replace(/ +#.*/, ''));

/** Starts a command that serves, and resolves with its address once it has printed `ready`. */
async function serving(command, options, ready = /running at/) {
  const child = spawn('sh', ['-c', `exec ${command}`], { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  onTestFinished(async () => void (child.kill(), await closed));
  let said = '';
  child.stdout.on('data', (text) => (said += text));
  await expect.poll(() => said, { timeout: 300_000 }).toMatch(ready);
  return /running at (\S+)/.exec(said)[1];
}

test('the README’s first commands run the demo, and these tests', { timeout: 400_000 }, async () => {
  const { folder, env, remove } = openShell();
  onTestFinished(remove);
  const [demo, ...others] = commandsIn(README[0]);
  const url = await serving(
    `${demo} -- --port 0`,
    { cwd: packagePath(), env: { ...env, TRISLUICE_DATA: folder } },
    /demo is ready/,
  );
  expect([(await fetch(`${url}/sign-in`)).status, others, README.length]).toEqual([200, ['npm test'], 3]);
});

test(
  'the packed file installs in an empty folder, where the README takes a call through approval',
  { timeout: 400_000 },
  async () => {
    const { folder, sh, remove } = openShell();
    onTestFinished(remove);
    const [cwd, docs] = ['project', 'docs'].map(
      (name) => (mkdirSync(join(folder, name)), realpathSync(join(folder, name))),
    );
    // npm's own settings say where packages come from.
    const env = { ...process.env, TRISLUICE_DATA: join(folder, 'data') };
    async function run(command, where = cwd) {
      const { code, stdout, stderr } = await sh(command, { ...env, cwd: where });
      expect(code, stdout + stderr).toBe(0);
      return stdout.trim();
    }
    await run(`npm pack --silent --ignore-scripts --pack-destination ${folder}`, packagePath());
    writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
    await run('npm install --prefer-offline --no-audit --no-fund ../trisluice-*.tgz');

    writeFileSync(join(cwd, 'gate.yaml'), README[1].replace('/srv/docs', docs));
    const [serve, ...setUp] = commandsIn(README[2]);
    const url = await serving(`${serve.replace('npx ', 'node_modules/.bin/')} --port 0`, { cwd, env });
    let key;
    for (const command of setUp) key = await run(command);

    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${url}/api/mcp`), {
        requestInit: { headers: { authorization: `Bearer ${key}` } },
      }),
    );
    const written = client.callTool({
      name: 'write_file',
      arguments: { path: join(docs, 'note.txt'), content: 'Approved.' },
    });
    const person = httpAs(url, await run('npx trisluice token create you@example.com'));
    const pending = async () => (await person.get('/approvals?status=pending')).body.items;
    await expect.poll(pending).toHaveLength(1);
    const [{ approval_id, action_hash }] = await pending();
    await person.post(`/approvals/${approval_id}/decisions`, { kind: 'approve', action_hash });
    await written;
    await client.close();
    expect([readFileSync(join(docs, 'note.txt'), 'utf8'), (await fetch(`${url}/sign-in`)).status]).toEqual([
      'Approved.',
      200,
    ]);

    const typed = `import { Trisluice } from 'trisluice/sdk';
    const { status } = await (await new Trisluice().openRun()).call('tool');
    // @ts-expect-error There is no such status.
    console.log(status === 'maybe');`;
    writeFileSync(join(cwd, 'typed.ts'), typed);
    await run(
      `${packagePath('node_modules/.bin/tsc')} --noEmit --strict --typeRoots ${packagePath('node_modules/@types')} --types node --module nodenext --target es2022 typed.ts`,
    );

    writeFileSync(
      join(cwd, 'spy.js'),
      'export const resolve = (name, context, next) => (process._rawDebug(name), next(name, context));',
    );
    writeFileSync(
      join(cwd, 'loads.js'),
      `(await import('node:module')).register('./spy.js', import.meta.url); await import('trisluice/sdk');`,
    );
    const loaded = (await run('node loads.js 2>&1')).split('\n').filter((name) => !/^(node:|\.)/.test(name));
    expect(new Set(loaded)).toEqual(new Set(['trisluice/sdk', 'safe-stable-stringify']));
  },
);

test('the SDK installs by itself, under either name, and brings none of the server', async () => {
  const { folder, sh, remove } = openShell();
  onTestFinished(remove);
  const env = { ...process.env, cwd: folder };
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  writeFileSync(
    join(folder, 'agent.js'),
    `import { Trisluice } from 'trisluice-sdk';
    import { explain } from 'trisluice/sdk';
    import { gateReturnControl } from 'trisluice-sdk/bedrock';
    import { replay } from 'trisluice-sdk/replay';
    console.log([Trisluice, explain, gateReturnControl, replay].map((each) => typeof each).join());`,
  );
  const { stdout, stderr } = await sh(
    `file=$(npm pack --silent ${packagePath('dist/sdk')}) &&
    npm install --silent --prefer-offline --no-audit --no-fund ./$file trisluice@file:$file && node agent.js`,
    env,
  );
  expect(stdout.trim(), stderr).toBe('function,function,function,function');
  const present = [
    'zod',
    'next',
    'react',
    'pg',
    '@prisma',
    '@electric-sql',
    'trisluice-sdk/types/sdk/index.d.ts',
  ].filter((name) => existsSync(join(folder, 'node_modules', name)));
  expect(present).toEqual(['zod', 'trisluice-sdk/types/sdk/index.d.ts']);
});
