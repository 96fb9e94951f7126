import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildCli } from './support/build-steps.js';
import { SERVER_BUNDLE, STAFF_ENTRY } from './support/bundle-options.js';
import { exitWith, ROOT, say } from './support/run.js';

/*
 * The demo, from the sources. Next puts an edit to a page on screen by itself. An edit to the server's code starts the
 * server anew, on the same store, while the examples and your sign-in carry on.
 */

const { values } = parseArgs({ options: { port: { type: 'string', default: '7420' } } });
const [data, outdir] = ['.dev/data', '.dev/server'].map((folder) => join(ROOT, folder));
let server, examples;

function startExamples({ url, operatorToken }) {
  const env = {
    TRISLUICE_URL: url,
    TRISLUICE_PUBLIC_URL: url,
    TRISLUICE_TOKEN: operatorToken,
    TRISLUICE_DATA: data,
  };
  examples = spawn(process.execPath, [join(ROOT, 'dist/examples/demo/main.js')], {
    env: { ...process.env, ...env },
    // The examples end when their input does.
    stdio: ['pipe', 'inherit', 'inherit'],
  });
}

async function stopServer() {
  if (server?.kill()) await once(server, 'exit');
}

async function restartServer({ errors }) {
  if (errors.length > 0) return say('The server keeps running as it was until that is mended');
  if (server) say('Restarting the server');
  await stopServer();
  server = fork(join(outdir, 'dev.js'), [data, values.port], { execArgv: ['--enable-source-maps'] });
  server.once('message', (ready) => examples ?? startExamples(ready));
}

await buildCli().catch(exitWith);
const esbuild = await import('esbuild');
const build = await esbuild.context({
  absWorkingDir: ROOT,
  entryPoints: { dev: 'lib/cli/dev.ts', ...STAFF_ENTRY },
  outdir,
  ...SERVER_BUNDLE,
  splitting: false,
  sourcemap: true,
  plugins: [{ name: 'restart', setup: ({ onEnd }) => onEnd(restartServer) }],
});
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => stopServer().finally(() => process.exit()));
await build.watch();
