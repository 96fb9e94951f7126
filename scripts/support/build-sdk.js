import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, ROOT, say } from './run.js';
import { whenChanged } from './when-changed.js';

const INPUTS = ['lib/sdk', 'lib/core', 'package-lock.json', 'scripts/support/build-sdk.js'];
const TYPES = join(ROOT, 'dist/sdk/types');

export async function buildSdk() {
  await whenChanged({ inputs: INPUTS, output: 'dist/sdk' }, async () => {
    say('Building the SDK');
    const esbuild = await import('esbuild');
    await esbuild.build({
      absWorkingDir: ROOT,
      entryPoints: ['lib/sdk/index.ts'],
      outdir: 'dist/sdk',
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      target: 'node20',
    });
    await esbuild.stop();
    rmSync(TYPES, { recursive: true, force: true });
    must('tsc', ['--project', 'lib/sdk/tsconfig.build.json']);
    makeTypesPortable();
  });
}

/** `tsc` leaves imports as they were written, and another project has neither our alias nor a bundler's resolution. */
function makeTypesPortable() {
  for (const name of readdirSync(TYPES, { recursive: true }).filter((file) => file.endsWith('.d.ts'))) {
    const path = join(TYPES, name);
    const text = readFileSync(path, 'utf8').replace(/(['"])@\/lib\//g, '$1../');
    writeFileSync(path, text.replace(/(['"])(\.\.?\/[\w/-]+)\1/g, '$1$2.js$1'));
  }
}
