import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isQuick = Boolean(process.env.TEST_QUICK);
const hasServer = Boolean(process.env.TEST_DATABASE_URL) && !isQuick;

/** With the unit tests, these take a call through each gate in one process. */
const QUICK = '{approvals,privilege,mcp,ledger,rollback,bundles}';

/** With a server, these run on the embedded store too: they test durability, races, or SQL of their own. */
const ON_BOTH =
  '{embedded-store,store,migrations,restart,races,turns,ledger,verify,retention,dashboard,alerts}';

const FILES = {
  embedded: { include: isQuick ? QUICK : hasServer ? ON_BOTH : '*', exclude: 'server-store' },
  postgres: { include: '*', exclude: 'embedded-store' },
};

/** Vitest starts with the largest files. These are small and take minutes, so the rest would wait for them at the end. */
const LONG = /\/(package|manual|crash-points|chaos|replay-demo)\.test/;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (LONG.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const integration = (name: 'embedded' | 'postgres') => ({
  extends: true as const,
  test: {
    name,
    include: [`e2e/integration/*/${FILES[name].include}.test.ts`],
    exclude: [`**/${FILES[name].exclude}.test.ts`],
    env: { TEST_STORE: name },
  },
});

/** `npm run test:clients` installs them, and cuts these off from the network. */
const CLIENTS = {
  extends: true as const,
  test: { name: 'clients', include: ['e2e/clients/*.test.ts'], env: { TEST_STORE: 'embedded' } },
};

export default defineConfig({
  resolve: {
    alias: {
      '@': at('.'),
      'trisluice/sdk': at('lib/sdk/index.ts'),
      'trisluice/ai': at('lib/sdk/ai.ts'),
      'trisluice/replay': at('lib/sdk/replay.ts'),
    },
  },
  test: {
    // One more than there are cores, since these tests often wait.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongFirst },
    // Loading the server anew for each file would take as long as most files do.
    isolate: false,
    // These only end a test that hangs. They are long so that a busy machine fails nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{lib,app,components,examples,scripts}/**/*.test.{ts,tsx}'] },
      },
      ...(process.env.TEST_CLIENTS ? [CLIENTS] : []),
      integration('embedded'),
      ...(hasServer ? [integration('postgres')] : []),
    ],
  },
});
