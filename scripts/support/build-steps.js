import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildExamples } from './build-examples.js';
import { buildSdk } from './build-sdk.js';
import { CLI_BUNDLE, HOOK_BUNDLE, STAFF_ENTRY } from './bundle-options.js';
import { install } from './install.js';
import { must, ROOT, say } from './run.js';
import { whenChanged } from './when-changed.js';

const SHARED_INPUTS = ['lib', 'package.json', 'package-lock.json', 'tsconfig.json'];
const CONSOLE_INPUTS = ['app', 'components', 'public', 'next.config.js', 'postcss.config.js', 'proxy.ts'];

export async function generateClient() {
  install();
  await whenChanged(
    { inputs: ['prisma/schema.prisma', 'prisma/models', 'package-lock.json'], output: 'lib/db/generated' },
    () => {
      say('Generating the database client');
      must('prisma', ['generate', '--no-hints']);
    },
  );
}

export async function buildCli() {
  await generateClient();
  await buildSdk();
  await buildExamples();
  await whenChanged({ inputs: [...SHARED_INPUTS, 'scripts/support'], output: 'dist' }, async () => {
    say('Building the command line');
    const esbuild = await import('esbuild');
    const { outputFiles } = await esbuild.build({
      absWorkingDir: ROOT,
      entryPoints: { main: 'lib/cli/main.ts', ...STAFF_ENTRY },
      outdir: 'dist',
      ...CLI_BUNDLE,
      write: false,
    });
    const hook = await esbuild.build({
      absWorkingDir: ROOT,
      entryPoints: ['lib/cli/hook/main.ts'],
      outfile: 'dist/hook.cjs',
      ...HOOK_BUNDLE,
      write: false,
    });
    await esbuild.stop();
    replaceFiles(join(ROOT, 'dist'), [...outputFiles, ...hook.outputFiles]);
  });
}

export async function buildAll() {
  await buildCli();
  await whenChanged({ inputs: [...SHARED_INPUTS, ...CONSOLE_INPUTS], output: '.next' }, () => {
    say('Building the console, which takes about a minute');
    must('next', ['build'], { NODE_ENV: 'production' });
    // Next reaches a package that it does not bundle through a symbolic link, which `npm pack` would drop.
    const links = join(ROOT, '.next/node_modules');
    if (existsSync(links))
      throw new Error(
        `Import ${readdirSync(links).join(', ')} with a turbopackIgnore comment, as lib/log/bucket.ts does.`,
      );
  });
}

function replaceFiles(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const { path, contents } of files) writeFileSync(path, contents);
  for (const old of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, old.name);
    if (old.isFile() && !files.some((file) => file.path === path)) rmSync(path);
  }
}
