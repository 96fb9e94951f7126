import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { type Checks, SaveCase } from '@/lib/core/wire-suites';
import { actorOf, type Staff } from '@/lib/domain/permissions';
import { isStillWhole } from '@/lib/log/removal/removed-runs';
import { Case } from '@/lib/replay/eval/case';
import { isJudged } from '@/lib/replay/eval/recorded-calls';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { authoriseWholeRun } from '@/lib/services/runs/masks';
import { readSoundRecording } from '@/lib/services/runs/replay-run';
import { service } from '@/lib/services/service';
import { descendantsOf, findSuite, known, newSuiteKey, seesRunWhole, suiteKey } from './access';

/** For one who may see the run, and those that it started, whole. */
export async function readCase(gate: Gate, who: Staff, runId: string, checks: Checks = {}): Promise<Case> {
  const read = async (id: string) => {
    const { ref, run } = await authoriseRun(gate, who, id);
    await authoriseWholeRun(gate, who, run);
    return readSoundRecording(gate, ref, run.seq);
  };
  const root = await read(runId);
  const others = [];
  for (const id of await descendantsOf(gate, who, runId)) others.push(await read(id));
  return new Case([root, ...others], checks);
}

export type SuiteItem = Awaited<ReturnType<typeof getSuite>>;

/** A case's checks may repeat its run's values, so they are for those who may see that run whole. */
export const getSuite = service('read_runs', async (gate, who, name: string) => {
  const where = await findSuite(gate, who, name);
  const rows = await gate.db.prisma.testCase.findMany({ where, orderBy: { name: 'asc' } });
  const cases = [];
  for (const { name, run_id, checks, saved_by, saved_at } of rows) {
    const isShown = await seesRunWhole(gate, who, run_id);
    cases.push({
      name,
      run_id,
      saved_by,
      saved_at: saved_at.toISOString(),
      descendants: isShown ? await descendantsOf(gate, who, run_id) : [],
      checks: isShown ? (JSON.parse(checks) as Checks) : undefined,
    });
  }
  return { name, cases };
});

export type CaseDraft = Awaited<ReturnType<typeof draftCase>>;

/** What the form offers for a run. With `saved`, it starts from a case that the run already is. */
export const draftCase = service(
  'keep_tests',
  async (gate, who, runId: string, saved?: { suite: string; name: string }) => {
    const tested = await readCase(gate, who, runId);
    const { testCase } = gate.db.prisma;
    const row =
      saved &&
      (await testCase.findFirst({
        where: { ...suiteKey(who, saved.suite), name: known(saved.name), run_id: runId },
      }));
    const suites = await testCase.groupBy({
      by: ['suite'],
      where: { tenant_id: who.tenantId },
      orderBy: { suite: 'asc' },
    });
    const { run } = tested.root;
    const { policy } = await gate.authorities.current(who.tenantId);
    const tools = [
      ...(policy.contexts.get(run.context)?.tools.keys() ?? []),
      ...tested.calls.map(({ tool }) => tool),
    ];
    return {
      ...{
        run_id: runId,
        context: run.context,
        is_open: run.status === 'running',
        is_bad: run.rating?.verdict === 'bad',
      },
      obstacle: tested.obstacle,
      suites: suites.map(({ suite }) => suite),
      tools: [...new Set(tools)].sort(),
      checks: row ? (JSON.parse(row.checks) as Checks) : undefined,
      calls: tested.calls.filter(isJudged).map(({ step_id, tool, answer, fate, stance }) => ({
        step_id,
        tool,
        params: answer.params,
        fate,
        stance,
      })),
    };
  },
);

const erased = () =>
  new GateError('erased', 'Some of this run’s content was erased, so it cannot be a test.');

/** Saving the same run under the same name changes its checks. */
export const saveCase = service('keep_tests', async (gate, who, suite: string, input: unknown) => {
  const { name, run_id, checks } = parseInput(SaveCase, input);
  const where = newSuiteKey(who, suite);
  const tested = await readCase(gate, who, run_id, checks);
  if (tested.isErased) throw erased();
  const issues = tested.problems((await gate.authorities.current(who.tenantId)).policy.tools.keys());
  if (issues[0])
    throw new GateError('invalid_request', issues[0].message, {
      issues: issues.map(({ path, message }) => ({ path: ['checks', ...path], message })),
    });

  const { testCase } = gate.db.prisma;
  const data = {
    checks: JSON.stringify(checks),
    saved_by: actorOf(who),
    saved_at: new Date(gate.clock.now()),
  };
  if ((await testCase.count({ where: { ...where, name: { not: name } } })) >= LIMITS.suiteCases)
    throw new GateError('wrong_state', `A suite holds at most ${LIMITS.suiteCases} cases.`);
  await testCase.createMany({ data: { ...where, name, run_id, ...data }, skipDuplicates: true });
  const { count } = await testCase.updateMany({ where: { ...where, name, run_id }, data });
  if (count === 0) throw new GateError('already_exists', `Another run is the case "${name}" of this suite.`);
  if (!(await isStillWhole(gate, { tenantId: who.tenantId, runId: run_id }))) {
    await testCase.deleteMany({ where: { ...where, name, run_id } });
    throw erased();
  }
  return { suite, name, run_id };
});

export async function findCase({ db }: Gate, who: Staff, suite: string, name: string) {
  const row = await db.prisma.testCase.findFirst({ where: { ...suiteKey(who, suite), name: known(name) } });
  if (row) return row;
  throw new GateError('not_found', 'There is no such case.');
}

export const removeCase = service('keep_tests', async (gate, who, suite: string, name: string) => {
  const { tenant_id, run_id } = await findCase(gate, who, suite, name);
  await authoriseRun(gate, who, run_id);
  await gate.db.prisma.testCase.deleteMany({ where: { tenant_id, suite, name, run_id } });
  return { suite, name };
});

/** With its cases and its reports. The runs stay. */
export const removeSuite = service('configure', async (gate, who, name: string) => {
  const where = await findSuite(gate, who, name);
  const { prisma } = gate.db;
  await prisma.$transaction([
    prisma.testCase.deleteMany({ where }),
    prisma.testReport.deleteMany({ where }),
    prisma.testAttempt.deleteMany({ where }),
  ]);
  return { name };
});
