import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, say } from './run.js';
import { whenChanged } from './when-changed.js';

/** Each example with a `main.ts` becomes a program that reaches Trisluice through the package's exports. */
export async function buildExamples() {
  const inputs = ['examples', 'scripts/support/build-examples.js'];
  await whenChanged({ inputs, output: 'dist/examples' }, async () => {
    say('Building the examples');
    const esbuild = await import('esbuild');
    await esbuild.build({
      absWorkingDir: ROOT,
      entryPoints: readdirSync(join(ROOT, 'examples'))
        .map((name) => `examples/${name}/main.ts`)
        .filter((path) => existsSync(join(ROOT, path))),
      outbase: 'examples',
      outdir: 'dist/examples',
      bundle: true,
      packages: 'external',
      external: ['trisluice/*'],
      platform: 'node',
      format: 'esm',
      target: 'node20',
    });
    await esbuild.stop();
  });
}
