import { type FieldIssue, GateError } from '@/lib/core/errors';
import { isJsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { parseJson } from '@/lib/core/parse-json';
import { DECLINE } from '@/lib/core/vocabulary';
import { actorOf, type Agent, authorise, type Person } from '@/lib/domain/permissions';
import { compileSchema } from '@/lib/domain/policy/json-schema';
import { checkEligible } from '@/lib/domain/run/ballot';
import type { QuestionBlob } from '@/lib/domain/run/blobs';
import { type Draft, personRef } from '@/lib/domain/run/draft';
import { refuseIfRolledOver, RUN_ENDINGS } from '@/lib/domain/run/end-run';
import { isInherited } from '@/lib/domain/run/fork';
import { tooManyWaiting } from '@/lib/domain/run/quotas';

interface AskQuestion {
  agent: Agent;
  step_id: string;
  question: QuestionBlob;
  timeout_ms: number;
  /** The caller has no step ids: `step_id` is used only if the same question is not waiting to be collected. */
  merge?: boolean;
}

export function askQuestion(
  draft: Draft,
  { agent, step_id, question, timeout_ms, merge }: AskQuestion,
): string {
  const same = merge && draft.run.uncollected?.[draft.digest(question)];
  if (same) return same;
  const earlier = draft.step(step_id);
  if (earlier) {
    if (isInherited(earlier, 'question', draft.digest(question))) return step_id;
    if (earlier.kind === 'question' && earlier.question_digest === draft.digest(question)) return step_id;
    throw new GateError(
      'step_conflict',
      `Step "${step_id}" already holds something else. Use a new step_id.`,
    );
  }
  refuseIfRolledOver(draft);
  refuseIfNoRoom(draft);
  const payload = {
    question_digest: draft.store(question),
    expires_at: draft.after(timeout_ms),
    merges: merge || undefined,
  };
  draft.emit(actorOf(agent), 'question_asked', step_id, payload);
  return step_id;
}

export function refuseIfNoRoom(draft: Draft): void {
  const { status, open } = draft.run;
  if (status !== 'running')
    throw new GateError('run_ended', `This run takes no more questions: ${RUN_ENDINGS[status]}.`);
  if (open.length >= LIMITS.openStepsPerRun) {
    throw new GateError(
      'wrong_state',
      `This run has ${open.length} unfinished steps, the most that it may. Wait for some of them to finish.`,
    );
  }
  const full = tooManyWaiting(draft);
  if (full) throw new GateError('wrong_state', full.refusal.reason);
}

function issuesOf({ choices, free_text, form }: QuestionBlob, answer: string): FieldIssue[] {
  if (free_text || choices?.includes(answer)) return [];
  if (!form) return [{ path: ['answer'], message: 'must be one of the choices' }];
  const filled = answer.trimStart().startsWith('{') ? parseJson(answer) : undefined;
  if (!isJsonObject(filled))
    return [{ path: ['answer'], message: `must be the form’s values as a JSON object, or "${DECLINE}"` }];
  return compileSchema({ ...form, additionalProperties: false })(filled).map(({ path, message }) => ({
    path: ['answer', ...path],
    message,
  }));
}

/** An answer to an agent permits nothing, so the owner of its key may give one. */
export function answerQuestion(
  draft: Draft,
  command: { person: Person; step_id: string; answer: string },
): string {
  const { person, step_id, answer } = command;
  authorise(person, 'decide');
  const step = draft.step(step_id);
  if (step?.kind !== 'question')
    throw new GateError('step_not_found', `The run has no question "${step_id}".`);
  if (step.answerers) checkEligible(person, step.answerers, draft.facts.now);
  if (step.status !== 'pending') {
    const how = step.answered_by ? `was answered by ${step.answered_by}` : `is ${step.status}`;
    throw new GateError('wrong_state', `This question ${how}.`, {
      question_status: step.status,
      closed_by: step.answered_by,
    });
  }
  const issues = issuesOf(draft.blob<QuestionBlob>(step.question_digest), answer);
  if (issues.length > 0) {
    const said = issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');
    throw new GateError('invalid_request', said, { issues });
  }
  draft.emit(actorOf(person), 'question_answered', step_id, {
    answer_digest: draft.store(answer),
    person: personRef(person),
  });
  return step_id;
}
