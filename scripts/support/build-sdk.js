import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, ROOT, say, TSC } from './run.js';
import { whenChanged } from './when-changed.js';

const INPUTS = [
  'lib/sdk',
  'lib/core',
  'lib/domain',
  'lib/proof',
  'lib/replay',
  'package.json',
  'package-lock.json',
  'scripts/support/build-sdk.js',
];
const OUTPUT = join(ROOT, 'dist/sdk');
const TYPES = join(OUTPUT, 'types');

export async function buildSdk() {
  await whenChanged({ inputs: INPUTS, output: 'dist/sdk' }, async () => {
    say('Building the SDK');
    rmSync(OUTPUT, { recursive: true, force: true });
    const esbuild = await import('esbuild');
    const { metafile } = await esbuild.build({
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
      metafile: true,
    });
    await esbuild.stop();

    must(process.execPath, [TSC, '--project', 'lib/sdk/tsconfig.build.json']);
    makeTypesPortable();
    writeManifest(Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path)));
  });
}

/** Makes the folder a package of its own too, which needs only what the SDK imports. */
function writeManifest(imported) {
  const whole = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const { version, license, type, engines, peerDependencies, peerDependenciesMeta } = whole;
  const exports = JSON.parse(JSON.stringify(whole.exports).replaceAll('./dist/sdk/', './'));
  const isImported = ([name]) => imported.some((path) => `${path}/`.startsWith(`${name}/`));
  const manifest = {
    name: 'trisluice-sdk',
    description: 'The client of a Trisluice gate, with its adapters and replay, and without the server.',
    ...{ version, license, type, engines, peerDependencies, peerDependenciesMeta },
    exports: { '.': exports['./sdk'], ...exports },
    files: ['*.js', 'types'],
    dependencies: Object.fromEntries(Object.entries(whole.dependencies).filter(isImported)),
  };
  writeFileSync(join(OUTPUT, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  copyFileSync(join(ROOT, 'LICENSE'), join(OUTPUT, 'LICENSE'));
}

/** `tsc` leaves imports as they were written, and another project has neither our alias nor a bundler's resolution. */
function makeTypesPortable() {
  for (const name of readdirSync(TYPES, { recursive: true }).filter((file) => file.endsWith('.d.ts'))) {
    const path = join(TYPES, name);
    const up = '../'.repeat(name.split('/').length - 1);
    const text = readFileSync(path, 'utf8').replace(/(['"])@\/lib\//g, `$1${up}`);
    const fileOf = (name) => (existsSync(join(path, '..', `${name}.d.ts`)) ? name : `${name}/index`);
    writeFileSync(
      path,
      text.replace(/(?<=['"])\.\.?\/[\w./-]+(?=['"])/g, (name) => `${fileOf(name)}.js`),
    );
  }
}
