import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, ROOT, say } from './run.js';
import { whenChanged } from './when-changed.js';

const INPUTS = [
  'lib/sdk',
  'lib/core',
  'lib/domain',
  'lib/proof',
  'lib/replay',
  'package-lock.json',
  'scripts/support/build-sdk.js',
];
const TYPES = join(ROOT, 'dist/sdk/types');

export async function buildSdk() {
  await whenChanged({ inputs: INPUTS, output: 'dist/sdk' }, async () => {
    say('Building the SDK');
    rmSync(join(TYPES, '..'), { recursive: true, force: true });
    const esbuild = await import('esbuild');
    await esbuild.build({
      absWorkingDir: ROOT,
      entryPoints: ['index', 'ai', 'openai-agents', 'langgraph', 'bedrock', 'replay'].map(
        (name) => `lib/sdk/${name}.ts`,
      ),
      // The entries share one copy of each class.
      splitting: true,
      outdir: 'dist/sdk',
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      target: 'node20',
    });
    await esbuild.stop();

    must('tsc', ['--project', 'lib/sdk/tsconfig.build.json']);
    makeTypesPortable();
  });
}

/** `tsc` leaves imports as they were written, and another project has neither our alias nor a bundler's resolution. */
function makeTypesPortable() {
  for (const name of readdirSync(TYPES, { recursive: true }).filter((file) => file.endsWith('.d.ts'))) {
    const path = join(TYPES, name);
    const up = '../'.repeat(name.split('/').length - 1);
    const text = readFileSync(path, 'utf8').replace(/(['"])@\/lib\//g, `$1${up}`);
    writeFileSync(path, text.replace(/(['"])(\.\.?\/[\w./-]+)\1/g, '$1$2.js$1'));
  }
}
