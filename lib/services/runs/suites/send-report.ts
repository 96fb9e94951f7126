import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { CaseResult, Fault, Report, type Verdict } from '@/lib/core/wire-suites';
import { actorOf } from '@/lib/domain/permissions';
import { runStream } from '@/lib/domain/run/state';
import { service } from '@/lib/services/service';
import { Side } from '@/lib/views/runs/side-schema';
import { descendantsOf, newSuiteKey, seesRunWhole } from './access';
import { findReport } from './reports';

/** Of each suite: the latest reports, and those of them whose attempts are kept. */
const KEPT = { reports: 500, withAttempts: 20 };

export const sendReport = service('keep_tests', async (gate, who, suite: string, input: unknown) => {
  const where = newSuiteKey(who, suite);
  const { label, cases } = parseInput(Report, input);
  const { testReport, testAttempt } = gate.db.prisma;
  const count = (verdict: Verdict) => cases.filter((each) => each.verdict === verdict).length;
  const data = {
    ...{
      ...where,
      label,
      sent_by: actorOf(who),
      sent_at: new Date(gate.clock.now()),
      cases: JSON.stringify(cases),
    },
    ...{ passed: count('passed'), failed: count('failed'), inconclusive: count('inconclusive') },
  };
  let number = (await testReport.aggregate({ where, _max: { number: true } }))._max.number ?? 0;
  while (
    (await testReport.createMany({ data: { ...data, number: ++number }, skipDuplicates: true })).count === 0
  );
  await testAttempt.deleteMany({ where: { ...where, number: { lte: number - KEPT.withAttempts } } });
  await testReport.deleteMany({ where: { ...where, number: { lte: number - KEPT.reports } } });
  return { number, url: `${gate.publicUrl}/suites/${suite}?report=${number}` };
});

export const SentAttempt = z.strictObject({
  name: CaseResult.shape.name,
  faults: z.array(Fault).max(100),
  side: Side.optional(),
});

/** It repeats its run's content. So it is kept only where that run is, and only while nothing of that run was erased. */
export const sendAttempt = service(
  'keep_tests',
  async (gate, who, suite: string, report: string, input: unknown) => {
    const { name, ...content } = parseInput(SentAttempt, input);
    const { key, cases, sent_by } = await findReport(gate, who, suite, report);
    if (sent_by !== actorOf(who)) throw new GateError('forbidden', 'Someone else sent this report.');
    const result = cases.find((each) => each.name === name);
    if (!result) throw new GateError('not_found', 'The report has no such case.');
    if (!result.run_id || !(await seesRunWhole(gate, who, result.run_id))) return { kept: false };
    const run_ids = [result.run_id, ...(await descendantsOf(gate, who, result.run_id))];
    const streams = { tenant_id: who.tenantId, stream_id: { in: run_ids.map(runStream) } };
    return gate.db.prisma.$transaction(async (tx) => {
      // An erasure locks these rows too, so it either finds the attempt or is found here.
      await tx.stream.updateMany({ where: streams, data: { seq: { increment: 0 } } });
      if (
        await tx.blob.findFirst({
          where: { ...streams, erased_seq: { not: null } },
          select: { digest: true },
        })
      )
        return { kept: false };
      await tx.testAttempt.createMany({
        data: { ...key, name, run_ids, content: JSON.stringify(content) },
        skipDuplicates: true,
      });
      return { kept: true };
    });
  },
);
