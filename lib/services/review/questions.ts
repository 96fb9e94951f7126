import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { type List, Page, type Question, text } from '@/lib/core/wire';
import { type Ineligibility, ineligibility } from '@/lib/domain/permissions';
import { questionAnswer } from '@/lib/domain/run/answers';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import type { QuestionStep } from '@/lib/domain/run/state';
import { readBlobs } from '@/lib/log/read-blobs';
import { readQueue } from '@/lib/queries/review/queue';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { answerWithQuestion } from '@/lib/services/agent/present-question';
import { runRef, stepId } from '@/lib/services/runs/access';
import { maskBlobs } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';

export const AnswerQuestion = z.strictObject({ answer: text.min(1) });

export const answerQuestion = service(
  { person: 'decide' },
  async (gate, person, runId: string, step: string, input: unknown): Promise<Question> => {
    const command = {
      kind: 'answer_question',
      person,
      step_id: stepId(step),
      ...parseInput(AnswerQuestion, input),
    } as const;
    return answerWithQuestion(gate, person.tenantId, await transact(gate, runRef(person, runId), command));
  },
);

export const ListQuestions = Page.extend({ status: z.enum(['pending', 'closed']).default('pending') });

export interface ListedQuestion extends Question {
  agent: string;
  context: string;
  environment: string;
  goal?: string;
  asked_at: string;
  /** Why the reader may not answer a server's question. */
  ineligible?: Ineligibility;
}

export const waitingQuestions = (gate: Gate) => ({
  kind: 'question',
  status: 'pending',
  due_at: { gt: new Date(gate.clock.now()) },
});
const CLOSED = { kind: 'question', status: { in: ['answered', 'expired', 'cancelled'] } };

/** Waiting questions come oldest first, and closed ones newest first. */
export const listQuestions = service(
  'read_approvals',
  async (gate, who, input: unknown): Promise<List<ListedQuestion>> => {
    const { status, ...page } = parseInput(ListQuestions, input);
    const [where, order] =
      status === 'pending' ? [waitingQuestions(gate), 'asc' as const] : [CLOSED, 'desc' as const];
    const { items, next_cursor } = await readQueue<QuestionStep>(gate, who.tenantId, where, {
      ...page,
      order,
    });
    const refs = items.flatMap(({ run_id, run, step }) =>
      [step.question_digest, step.answer_digest, run.brief_digest].map((digest) => ({ run_id, digest })),
    );
    const blobs = await maskBlobs(gate, who, items, await readBlobs(gate.db, who.tenantId, refs));
    const listed = items.map(({ run_id, run, step }) => ({
      ...questionAnswer(run_id, step, blobs),
      agent: run.agent,
      context: run.context,
      environment: run.environment,
      goal: blobs.get<BriefBlob>(run.brief_digest)?.goal,
      asked_at: step.created_at,
      ineligible:
        who.kind === 'person' && step.answerers
          ? ineligibility(who, step.answerers, gate.clock.now())
          : undefined,
    }));
    return { items: listed, next_cursor };
  },
);
