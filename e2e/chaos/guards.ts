import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { packagePath } from '@/lib/settings/package-path';
import { SERVER_BUNDLE, STAFF_ENTRY } from '@/scripts/support/bundle-options.js';

/** The product has no switch for a guard. Each of these is cut out of a copy of its source. */
export const GUARDS = {
  /** A write whose answer was lost is sent again only to a target that honours its key. */
  resend: {
    file: 'lib/domain/run/reconcile.ts',
    cut: 'idempotent && resends',
    put: 'resends',
  },
  /** Identical MCP writes are one call. */
  merge: {
    file: 'lib/domain/run/merge.ts',
    cut: 'if (!tracksDelivery(earlier) || earlier.lifted) return false;',
    put: 'return false;',
  },
  /** A call waits for as many approvers as it needs. */
  quorum: {
    file: 'lib/domain/run/ballot.ts',
    cut: 'if (votes.length + 1 < approvers_required) return;',
    put: '',
  },
  /** Nothing is sent or answered before its commit. */
  commit: {
    file: 'lib/runtime/commit.ts',
    cut: 'gate.log.append(',
    put: '((append) => (gate.log.append(append).catch(() => undefined), Promise.resolve(true)))(',
  },
  /** A commit whose answer was lost is unknown until the database says what came of it. */
  doubt: {
    file: 'lib/executors/sql/runner.ts',
    cut: "if (isRefusal(error) && /^(23|40)/.test(error.code ?? '')) throw error;",
    put: 'throw error;',
  },
  /** A statement runs only on the rows that were shown. */
  rows: {
    file: 'lib/executors/sql/changes.ts',
    cut: '[...lines, ...unseen]',
    put: '[]',
  },
  /** A grant covers no larger amount than the one that was approved. */
  scope: {
    file: 'lib/domain/grants/fields.ts',
    cut: ' && value <= Math.max(0, scope.number)',
    put: '',
  },
  /** A grant ends when its time is up. */
  expiry: {
    file: 'lib/domain/run/grants.ts',
    cut: 'Math.round(minutes * 60_000)',
    put: '120_000',
  },
  /** A grant ends when it is revoked. */
  revocation: {
    file: 'lib/domain/run/commands/grant.ts',
    cut: 'if (!gave.revoked)',
    put: 'if (false)',
  },
  /** An escalation lets nobody in before its time. */
  escalation: {
    file: 'lib/domain/run/escalation.ts',
    cut: 'stage.after_minutes * 60_000',
    put: '1',
  },
  /** Retention leaves a run that has an unknown write or a legal hold. */
  keep: {
    file: 'lib/runtime/erasure/remove-old.ts',
    cut: ' && !run.keep',
    put: '',
  },
  /** The id of a removed run is not used again. */
  reuse: {
    file: 'lib/log/removal/remove-runs.ts',
    cut: 'await tx.$executeRawUnsafe(REMEMBER, tenantId, runIds, seq);',
    put: '',
  },
  /** The feed gives no event twice. */
  feed: {
    file: 'lib/log/feed/read-feed.ts',
    cut: 'Math.max(leaf.after, read)',
    put: 'read',
  },
};
export type Guard = keyof typeof GUARDS;

export function sourceWithout(guard: Guard, source: string): string {
  const { file, cut, put } = GUARDS[guard];
  const parts = source.split(cut);
  if (parts.length !== 2) throw new Error(`The guard "${guard}" is not in ${file} just once: ${cut}`);
  return parts.join(put);
}

/** Builds the command line in `folder` without these guards, and returns its script. */
export async function buildWithout(guards: Guard[], folder: string): Promise<string> {
  const cutGuards: Plugin = {
    name: 'cut-guards',
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => ({
        loader: 'ts',
        contents: guards
          .filter((guard) => packagePath(GUARDS[guard].file) === path)
          .reduce((source, guard) => sourceWithout(guard, source), readFileSync(path, 'utf8')),
      })),
  };
  // Through these links the copy finds its dependencies, the console and the migrations.
  const outdir = join(folder, 'variant');
  mkdirSync(join(outdir, 'node_modules'), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(folder, 'node_modules'));
  symlinkSync(packagePath(), join(outdir, 'node_modules/trisluice'));
  writeFileSync(join(outdir, 'package.json'), '{ "type": "module" }');
  await build({
    absWorkingDir: packagePath(),
    entryPoints: { main: 'lib/cli/main.ts', ...STAFF_ENTRY },
    outdir,
    plugins: [cutGuards],
    ...(SERVER_BUNDLE as BuildOptions),
  });
  return join(outdir, 'main.js');
}
