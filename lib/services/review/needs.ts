import { can, ineligibility, type Staff } from '@/lib/domain/permissions';
import type { QuestionBlob } from '@/lib/domain/run/blobs';
import { attemptDueAt } from '@/lib/domain/run/due';
import type { CallStep, Operation, QuestionStep, StepState } from '@/lib/domain/run/state';
import type { Prisma } from '@/lib/db/generated/client';
import { readBlobs } from '@/lib/log/read-blobs';
import { type Queued, readQueue } from '@/lib/queries/review/queue';
import type { Gate } from '@/lib/runtime/gate';
import { isSoleAdmin, presentChange } from '@/lib/services/config/changes/load-change';
import { maskBlobs } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { shorten } from '@/lib/views/review/summary';
import type { Need, Needs } from '@/lib/views/review/types';
import { countPending } from './list-approvals';
import { whyBarred } from './list-spot-checks';
import { waitingQuestions } from './questions';
import { summariesOf } from './summaries';

/** Of each kind, the oldest so many are looked at, and the first few of those are shown. Every page polls for their count. */
const MOST = { read: 50, shown: 3, lineChars: 160 };

/** What waits for this person besides requests. It leaves out what the gate is still working on, and what is not theirs to settle. */
async function findNeeds(gate: Gate, who: Staff) {
  const { tenantId: tenant_id } = who;
  const oldest = async <Step extends StepState>(isTheirs: boolean, where: Prisma.StepWhereInput) =>
    isTheirs ? (await readQueue<Step>(gate, tenant_id, where, { limit: MOST.read, order: 'asc' })).items : [];
  const [unknown, task, question, spotChecks, changes, authority] = await Promise.all([
    oldest<Operation>(can(who, 'operate'), { ledger: 'unknown' }),
    oldest<Operation>(can(who, 'operate'), { ledger: 'task' }),
    oldest<QuestionStep>(can(who, 'decide'), waitingQuestions(gate)),
    oldest<CallStep>(can(who, 'decide'), { spot_check: 'open' }),
    can(who, 'configure')
      ? gate.db.prisma.configChange.findMany({
          where: { tenant_id, status: 'waiting', waits_for: 'admin' },
          orderBy: { proposed_at: 'asc' },
          take: MOST.read,
        })
      : [],
    gate.authorities.current(tenant_id),
  ]);
  const isOwn = ({ proposer_id }: { proposer_id: string }) =>
    who.kind === 'person' && proposer_id === who.userId;
  const confirmsOwn = changes.some(isOwn) && (await isSoleAdmin(gate.db.prisma, who));
  const mayAnswer = ({ step: { answerers } }: Queued<QuestionStep>) =>
    !answerers || (who.kind === 'person' && !ineligibility(who, answerers, gate.clock.now()));
  return {
    unknown: unknown.filter(({ step }) => !attemptDueAt(step)),
    question: question.filter(mayAnswer),
    task,
    change: changes.filter((change) => confirmsOwn || !isOwn(change)),
    spot_check: spotChecks.filter((check) => !whyBarred(who, authority, check)),
  };
}

/** All that the inbox holds for this person. */
export const countNeeds = service('read_approvals', async (gate, who): Promise<number> => {
  const [requests, others] = await Promise.all([countPending(gate, who), findNeeds(gate, who)]);
  return Object.values(others).reduce((sum, { length }) => sum + length, requests);
});

export async function listNeeds(gate: Gate, who: Staff): Promise<Needs[]> {
  const found = await findNeeds(gate, who);

  async function ofCalls(calls: Queued<CallStep>[]): Promise<Need[]> {
    const lines = await summariesOf(gate, who, calls);
    return calls.map(({ run_id, step }, at) => ({
      id: step.dispatch?.operation_id ?? `${run_id} ${step.step_id}`,
      title: step.tool,
      line: lines[at],
      since: step.created_at,
    }));
  }
  async function ofQuestions(questions: Queued<QuestionStep>[]): Promise<Need[]> {
    const refs = questions.map(({ run_id, step }) => ({ run_id, digest: step.question_digest }));
    const blobs = await maskBlobs(gate, who, questions, await readBlobs(gate.db, who.tenantId, refs));
    return questions.map(({ run, step }) => {
      const line = shorten(blobs.get<QuestionBlob>(step.question_digest)?.question ?? '', MOST.lineChars);
      return { id: `${run.run_id} ${step.step_id}`, title: run.agent, line, since: step.created_at };
    });
  }
  const ofChanges = (rows: typeof found.change) =>
    rows.map((row): Need => {
      const { change_id: id, diff, reason, proposed_at: since } = presentChange(who, row);
      return {
        id,
        title: shorten(diff.map(({ name }) => name).join(', '), MOST.lineChars),
        line: reason,
        since,
      };
    });
  async function group<Item>(
    kind: Needs['kind'],
    all: Item[],
    present: (items: Item[]) => Need[] | Promise<Need[]>,
  ) {
    return all.length > 0
      ? [{ kind, count: all.length, first: await present(all.slice(0, MOST.shown)) }]
      : [];
  }
  const groups = await Promise.all([
    group('unknown', found.unknown, ofCalls),
    group('question', found.question, ofQuestions),
    group('task', found.task, ofCalls),
    group('change', found.change, ofChanges),
    group('spot_check', found.spot_check, ofCalls),
  ]);
  return groups.flat();
}
