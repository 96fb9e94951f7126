import { GateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { actorOf, type Agent, type Person } from '@/lib/domain/permissions';
import { lineageOf } from '@/lib/domain/run/answers';
import { checkEligible, closed, heldStep } from '@/lib/domain/run/ballot';
import { type Draft, personRef } from '@/lib/domain/run/draft';
import { openQuestionOf } from '@/lib/domain/run/state';

interface ByAgent {
  agent: Agent;
  step_id: string;
}

/** Someone who may decide a request asks its agent. The request stays open, and its deadline stays as it is. */
export function askAgent(
  draft: Draft,
  { person, step_id, text }: { person: Person; step_id: string; text: string },
): string {
  const step = heldStep(draft, step_id);
  const { approval } = step;
  checkEligible(person, approval, draft.facts.now);
  if (approval.status !== 'pending') throw closed(approval);
  if (draft.run.rollback_of) throw new GateError('wrong_state', 'A rollback has no agent to ask.');
  const open = openQuestionOf(step);
  if (open?.reason_digest === draft.digest(text)) return step_id;
  if (open && !open.delivered_at)
    throw new GateError('wrong_state', 'The agent has not picked up the last question yet.');
  if ((approval.questions?.length ?? 0) >= LIMITS.requestQuestions)
    throw new GateError('wrong_state', `A request has at most ${LIMITS.requestQuestions} questions.`);
  draft.emit(actorOf(person), 'agent_asked', step_id, {
    question_id: draft.facts.newId('ask'),
    person: personRef(person),
    reason_digest: draft.store(text),
  });
  return step_id;
}

/** A question ends one wait, so an agent that does not answer it goes on waiting as before. */
export function takeQuestion(
  draft: Draft,
  { agent, step_id, turned_back }: ByAgent & { turned_back?: true },
): string {
  const step = draft.latest(step_id);
  const { question_id, delivered_at } = openQuestionOf(step) ?? {};
  if (question_id && !delivered_at)
    draft.emit(actorOf(agent), 'agent_got_question', step.step_id, { question_id, turned_back });
  return step_id;
}

/**
 * With no `question_id`, it answers the last question that the agent was handed. The first reply stands, and one that
 * comes after the decision is kept too.
 */
export function replyToApprover(
  draft: Draft,
  { agent, step_id, question_id, text }: ByAgent & { question_id?: string; text: string },
): string {
  const asked = lineageOf(step_id, (id) => draft.call(id))
    .flatMap((step) => step.approval?.questions?.map((question) => ({ ...question, on: step.step_id })) ?? [])
    .findLast((question) => (question_id ? question.question_id === question_id : question.delivered_at));
  if (!asked && question_id) throw new GateError('not_found', 'Nobody has asked that about this call.');
  if (asked && !asked.reply_digest)
    draft.emit(actorOf(agent), 'agent_replied', asked.on, {
      question_id: asked.question_id,
      reply_digest: draft.store(text),
    });
  return step_id;
}

/** The call that was turned back for a question and is still open, if this use of a tool is that call again. */
export function turnedBackCall(draft: Draft, tool: string, params: JsonObject): string | undefined {
  return draft.run.turned_back?.find(({ step_id, use_id }) => {
    if (use_id) return false;
    const call = draft.call(step_id);
    const isSame = call.tool === tool && call.params_digest === draft.digest(params);
    return isSame && ['pending', 'approved'].includes(draft.latest(step_id).status);
  })?.step_id;
}

/** A coding agent makes such a call again. What its model said in between is its reply. */
export function resumeCall(
  draft: Draft,
  command: { agent: Agent; use_id: string; tool: string; params: JsonObject; reply?: string },
): string | undefined {
  const { agent, use_id, tool, params, reply } = command;
  const step_id = turnedBackCall(draft, tool, params);
  if (!step_id) return undefined;
  draft.emit(actorOf(agent), 'call_resumed', step_id, { use_id });
  return reply ? replyToApprover(draft, { agent, step_id, text: reply }) : step_id;
}
