import type { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import type { CaseResult } from '@/lib/core/wire-suites';
import type { Staff } from '@/lib/domain/permissions';
import { sideOf } from '@/lib/replay/compare/acts';
import { compareSides } from '@/lib/replay/compare/compare-runs';
import { changeOf } from '@/lib/replay/eval/report';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { inTurns } from '@/lib/threads/in-turns';
import { authoriseWholeRun } from '@/lib/services/runs/masks';
import { readSoundRecording } from '@/lib/services/runs/replay-run';
import { service } from '@/lib/services/service';
import { findSuite, suiteKey } from './access';
import type { SentAttempt } from './send-report';

const TREND_REPORTS = 50;

const casesIn = ({ cases }: { cases: string }) => JSON.parse(cases) as CaseResult[];

export async function findReport({ db }: Gate, who: Staff, suite: string, report: string) {
  const key = { ...suiteKey(who, suite), number: /^\d{1,9}$/.test(report) ? Number(report) : 0 };
  const row = await db.prisma.testReport.findFirst({ where: key });
  if (row) return { key, sent_by: row.sent_by, cases: casesIn(row) };
  throw new GateError('not_found', 'There is no such report.');
}

/** The newest first. */
async function readHeads({ db }: Gate, where: { tenant_id: string; suite: string }, take: number) {
  const rows = await db.prisma.testReport.findMany({
    where,
    omit: { cases: true },
    orderBy: { number: 'desc' },
    take,
  });
  return rows.map(({ number, label, sent_by, sent_at, passed, failed, inconclusive }) => ({
    ...{ number, label: label ?? undefined, sent_by, sent_at: sent_at.toISOString() },
    ...{ passed, failed, inconclusive },
  }));
}

export const listSuites = service('read_runs', async (gate, who) => {
  const { testCase, testReport } = gate.db.prisma;
  const where = { tenant_id: who.tenantId };
  const saved = groupBy(await testCase.groupBy({ by: ['suite'], where, _count: true }), ({ suite }) => suite);
  const reported = await testReport.groupBy({ by: ['suite'], where });
  const items = [];
  for (const name of [...new Set([...saved.keys(), ...reported.map(({ suite }) => suite)])].sort()) {
    const [latest] = await readHeads(gate, { ...where, suite: name }, 1);
    items.push({ name, cases: saved.get(name)?.[0]?._count ?? 0, latest });
  }
  return { items, next_cursor: null };
});

export type Results = Awaited<ReturnType<typeof getResults>>;

/** A suite's trend, and the cases of one report, by default the latest, against the report before it. */
export const getResults = service('read_runs', async (gate, who, suite: string, report?: string) => {
  const where = await findSuite(gate, who, suite);
  const reports = await readHeads(gate, where, TREND_REPORTS);
  const shown = report ?? reports[0]?.number.toString();
  if (shown === undefined) return { reports, cases: [] };
  const { key, cases } = await findReport(gate, who, suite, shown);
  const before = await gate.db.prisma.testReport.findFirst({ where: { ...where, number: key.number - 1 } });
  const baseline = before && casesIn(before);
  return {
    reports,
    number: key.number,
    cases: cases.map((each) => ({ ...each, change: baseline ? changeOf(each, baseline) : undefined })),
  };
});

/** What was wrong with a case in a report, and its attempt beside the recorded run. */
export const getAttempt = service(
  'read_runs',
  async (gate, who, suite: string, report: string, name: string) => {
    const { key, cases } = await findReport(gate, who, suite, report);
    const result = cases.find((each) => each.name === name);
    if (!result) throw new GateError('not_found', 'The report has no such case.');
    const row = await gate.db.prisma.testAttempt.findFirst({ where: { ...key, name: result.name } });
    if (!row) return { result };
    const runs = [];
    for (const id of row.run_ids) runs.push(await authoriseRun(gate, who, id));
    for (const { run } of runs) await authoriseWholeRun(gate, who, run);
    const { faults, side } = JSON.parse(row.content) as Omit<z.output<typeof SentAttempt>, 'name'>;
    const [root] = runs;
    if (!root || !side) return { result, faults };
    const recorded = await inTurns(sideOf(await readSoundRecording(gate, root.ref, root.run.seq)));
    return { result, faults, comparison: compareSides(recorded, side) };
  },
);
