import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const hasServer = Boolean(process.env.TEST_DATABASE_URL);

/** These test what stands above the store, so one store is enough for them. */
const ABOVE_THE_STORE =
  '**/{cli,command,drift,egress,executors-*,inventory-*,mcp,mcp-bridge,mcp-conformance,mcp-tasks,replay-*,sdk,sdk-restart,bad-input,bucket,bundles,verify-tamper}.test.ts';

const NOT_FOR = {
  embedded: ['**/server-store.test.ts', ...(hasServer ? [ABOVE_THE_STORE] : [])],
  postgres: ['**/embedded-store.test.ts'],
};

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const integration = (name: 'embedded' | 'postgres') => ({
  extends: true as const,
  test: {
    name,
    include: ['e2e/integration/**/*.test.ts'],
    exclude: NOT_FOR[name],
    env: { TEST_STORE: name },
  },
});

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
    // The default leaves a core idle, and these tests mostly wait.
    maxWorkers: '100%',
    // These only end a test that hangs. They are long so that a busy machine fails nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{lib,app,components,examples,scripts}/**/*.test.{ts,tsx}'] },
      },
      integration('embedded'),
      ...(hasServer ? [integration('postgres')] : []),
    ],
  },
});
