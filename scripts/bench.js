import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildAll } from './support/build-steps.js';
import { SERVER_BUNDLE } from './support/bundle-options.js';
import { exitWith, must, ROOT, say } from './support/run.js';
import { whenChanged } from './support/when-changed.js';

try {
  await buildAll();
  await whenChanged({ inputs: ['bench/package-lock.json'], output: 'bench/node_modules' }, () => {
    say('Installing the peers');
    must('npm', [
      'ci',
      '--prefix',
      'bench',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
    ]);
  });
  // Bundled as the server is: a loader of TypeScript would add its own cost to every function.
  const esbuild = await import('esbuild');
  rmSync(join(ROOT, '.bench'), { recursive: true, force: true });
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: { main: 'bench/main.ts', worker: 'bench/speed/worker.ts', verifier: 'bench/verifier.ts' },
    outdir: '.bench',
    ...SERVER_BUNDLE,
  });
  await esbuild.stop();
  await import('../.bench/main.js');
} catch (error) {
  exitWith(error);
}
