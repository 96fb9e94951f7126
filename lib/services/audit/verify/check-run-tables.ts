import { messageOf } from '@/lib/core/errors';
import type { RunEvent } from '@/lib/domain/run/events';
import { fold } from '@/lib/domain/run/fold';
import { snapshotOf } from '@/lib/domain/run/snapshot';
import { hasApproval, runStream, type RunView } from '@/lib/domain/run/state';
import { approvalRow, decisionRows, runRow, stepRow } from '@/lib/log/project';
import type { RunRef } from '@/lib/log/read';
import { walkChain } from '@/lib/log/seals/check-run';
import { readRunTables, type Row, RUN_TABLES, type StoredRun } from '@/lib/queries/audit/tables';
import { checkReferences } from './check-references';
import { RunSignatures } from './check-signatures';
import { tableProblem, type Table } from './compare-rows';
import type { Verification } from './verification';

/** Folds each sound run from its first event, and compares its state, steps, requests, votes and snapshots. */
export async function checkRunTables(check: Verification): Promise<void> {
  for await (const runs of check.pages(RUN_TABLES)) {
    for (const run of runs) await compare(check, run);
  }
}

export async function checkTablesOfRun(check: Verification, ref: RunRef): Promise<void> {
  const [run] = await readRunTables(check.db, ref);
  if (run) return compare(check, run);
  const stream = { tenant_id: ref.tenantId, stream_id: runStream(ref.runId) };
  check.fault(stream, 'its run is missing from the runs table');
}

async function compare(check: Verification, run: StoredRun): Promise<void> {
  if (run.seq === null || check.isFaulty(run)) return;
  check.checked.snapshots += run.tables.snapshots?.length ?? 0;
  const tables = await loggedTables(check, run, run.seq);
  const problem = tables.map((table) => tableProblem(table, run.tables[table.name] ?? [])).find(Boolean);
  if (problem) check.fault(run, problem);
}

async function loggedTables(check: Verification, stored: StoredRun, toSeq: number): Promise<Table[]> {
  const { tenant_id: tenantId, run_id } = stored;
  const view: RunView = { run: undefined, steps: new Map() };
  const snapshots: Row[] = [];
  const decisions: Row[] = [];
  const signatures = new RunSignatures(check, stored);
  const fault = await walkChain(
    check.db,
    { tenantId, runId: run_id },
    { toSeq, heads: [] },
    ({ seq, body }) => {
      try {
        const event = JSON.parse(body) as RunEvent;
        fold(view, run_id, event);
        signatures.take({ ...event, seq });
        decisions.push(...decisionRows(event));
        if (view.run?.snapshot_seq === seq) snapshots.push({ seq, state: JSON.stringify(snapshotOf(view)) });
      } catch (error) {
        check.fault(stored, `it cannot follow the events before it (${messageOf(error)})`, seq);
      }
    },
  );
  if (fault) check.fault(stored, fault.problem, fault.seq);
  await signatures.report();
  const { run } = view;
  if (!run || check.isFaulty(stored)) return [];
  const steps = [...view.steps.values()].filter((step) => step !== undefined);
  await checkReferences(check, tenantId, run, steps, stored.tables.steps ?? []);
  return [
    { name: 'streams', key: ['run_id'], logged: [{ run_id, state: JSON.stringify(run) }] },
    { name: 'runs', key: ['run_id'], logged: [{ run_id, ...runRow(run) }] },
    {
      name: 'steps',
      key: ['step_id'],
      logged: steps.map((step) => ({ ...stepRow(run, step), state: JSON.stringify(step) })),
    },
    {
      name: 'approvals',
      key: ['approval_id'],
      logged: steps.filter(hasApproval).map((step) => approvalRow(run, step)),
    },
    { name: 'decisions', key: ['approval_id', 'user_id'], logged: decisions },
    { name: 'snapshots', key: ['seq'], logged: snapshots },
  ];
}
