import type { RunState } from '@/lib/domain/run/state';
import { approvalRow, runRow, stepRow } from '@/lib/log/project';
import { type Row, RUN_TABLES, type RunRow, rowsOfRuns, type RunTable } from '@/lib/queries/audit/tables';
import { checkReferences, type StoredCall } from './check-references';
import { keyOf, lacking, rowProblem } from './compare-rows';
import type { FoldedRun } from './folded-run';
import type { Verification } from './verification';

interface Logged {
  keys(folded: FoldedRun): Iterable<string>;
  row(folded: FoldedRun, run: RunState, key: string): Row | undefined;
}

/** What the log says that each table holds of a run. */
const LOGGED: Record<RunTable, Logged> = {
  streams: { keys: ({ run_id }) => [run_id], row: (_, run) => ({ state: run }) },
  runs: { keys: ({ run_id }) => [run_id], row: (_, run) => runRow(run) },
  steps: {
    keys: ({ view }) => view.steps.keys(),
    row({ view }, run, key) {
      const step = view.steps.get(key);
      return step && Object.assign(stepRow(run, step), { state: step });
    },
  },
  approvals: {
    keys: ({ approvals }) => approvals.keys(),
    row({ approvals }, run, key) {
      const step = approvals.get(key);
      return step && approvalRow(run, step);
    },
  },
  decisions: {
    keys: ({ decisions }) => decisions.keys(),
    row: ({ decisions }, _, key) => decisions.get(key),
  },
  snapshots: {
    keys: ({ snapshots }) => snapshots.keys(),
    row: ({ snapshots }, _, key) => (snapshots.has(key) ? { state: snapshots.get(key) } : undefined),
  },
};

/** Compares the state, steps, requests, votes and snapshots of the sound ones among `runs`, which are one tenant's, in order. */
export async function checkRunTables(check: Verification, runs: FoldedRun[]): Promise<void> {
  const sound = runs.filter((run) => !check.isFaulty(run));
  for (const table of Object.keys(LOGGED) as RunTable[]) await checkTable(check, table, sound);
  for (const run of sound) await run.signatures.report();
}

/**
 * Each row comes with its run's head as the same statement saw it, and is compared with the fold up to that head.
 * So the tables are read in pages, and an append between two of them is no fault.
 */
async function checkTable(check: Verification, table: RunTable, runs: FoldedRun[]): Promise<void> {
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return;
  const logged = LOGGED[table];
  const byId = new Map(runs.map((run) => [run.run_id, { folded: run, unseen: new Set(logged.keys(run)) }]));

  for await (const rows of check.pages(rowsOfRuns(table, first.run_id, last.run_id), first.tenant_id)) {
    const calls: StoredCall[] = [];
    for (const row of rows) {
      const found = byId.get(row.run_id);
      if (!found) continue;
      const { folded, unseen } = found;
      if ((row.head_seq ?? 0) > folded.head.seq && !check.isFaulty(folded))
        await folded.catchUp(row.head_seq ?? 0);
      const { run } = folded.view;
      if (!run) continue;
      const key = keyOf(RUN_TABLES[table].key, row);
      unseen.delete(key);
      const problem = rowProblem(table, key, logged.row(folded, run, key), row);
      if (problem) check.fault(folded, problem);
      else if (table === 'steps') calls.push(...callIn(folded, run, row));
      else if (table === 'snapshots') check.checked.snapshots += 1;
    }
    await checkReferences(check, first.tenant_id, calls);
  }
  for (const { folded, unseen } of byId.values()) {
    const [key] = unseen;
    if (key !== undefined) check.fault(folded, lacking(table, key));
  }
}

function callIn({ view }: FoldedRun, run: RunState, row: RunRow): StoredCall[] {
  const step = view.steps.get(row.step_id as string);
  return step?.kind === 'call' ? [{ run, step, reference: row.reference as string | null }] : [];
}
