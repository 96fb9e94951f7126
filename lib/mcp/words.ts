import type { Call, Change, Question } from '@/lib/core/wire';
import { REPEAT_WINDOW_MS } from '@/lib/domain/run/merge';
import type { HandedCall } from '@/lib/services/agent/hand-over-call';
import type { ResultPage } from '@/lib/services/agent/read-result';
import { ASK_HUMAN, READ_RESULT, WAIT_FOR_APPROVAL } from './built-in-tools';

/** It asked for a run of the tool and got none, since another request has had this success. */
export function isDuplicate({ status, repeated, request }: HandedCall): boolean {
  return status === 'succeeded' && repeated === true && (request === 'new' || request === 'merged');
}

const DUPLICATE = `This call was not executed. It is identical to one that has just succeeded, so it was taken for a retry, and the result shown is that call’s. If this was a retry, the work is done. To do it once more, first make any other call, such as a read that checks the first effect, or wait ${REPEAT_WINDOW_MS / 1000} s.`;
const REPEAT =
  'This is a repeat. The same call was made before, and this is its outcome: nothing was executed again.';

/** What a model needs to know beyond the target's own answer. A plain success needs nothing. */
export function notesOnCall(call: HandedCall): string[] {
  const notes = [
    isDuplicate(call) ? DUPLICATE : standingOf(call),
    questionOf(call),
    call.question_url &&
      `Its server has a question for a person, at ${call.question_url} (give the user this link).`,
    editOf(call),
    call.repeated && !isDuplicate(call) && REPEAT,
    call.result_cut && 'The result is incomplete, and only its start is shown.',
    call.result_excerpt &&
      `This is an excerpt of a long result: texts and lists stop early, and optional fields may be missing. To read all of it, call ${READ_RESULT} with ${JSON.stringify({ run_id: call.run_id, step_id: call.step_id })}.`,
  ];
  return notes.filter((note) => typeof note === 'string');
}

function standingOf(call: Call): string | undefined {
  const say = (state: string, advice?: string) =>
    [state, sentence(call.reason), advice].filter(Boolean).join(' ');
  switch (call.status) {
    case 'succeeded':
      return call.result === undefined || call.reason ? say('The call succeeded.') : undefined;
    case 'pending':
      return `This call is pending, not executed. It needs a person’s approval by ${call.expires_at}, at ${call.approval_url} (give the user this link). It runs as soon as it is approved. ${howToGoOn(call)}`;
    case 'approved':
      return `${say('This call is approved, not executed.')} ${howToGoOn(call)}`;
    case 'executing':
      return `This call is running, and its outcome is not known yet. ${howToGoOn(call)}`;
    case 'blocked':
      return say('This call was blocked, not executed.');
    case 'rejected':
      return say(
        'This call was rejected, not executed.',
        'Do not repeat it, or seek the same effect another way.',
      );
    case 'expired':
      return say('This call expired, not executed.', 'If it is still needed, make it again to ask anew.');
    case 'stale':
      return say(
        'This call went stale, not executed.',
        'Check that it is still right before you make it again.',
      );
    case 'cancelled':
      return say('This call was cancelled, not executed.');
    case 'failed':
      return say('This call failed.');
    case 'unknown':
      return say(
        'The outcome of this call is unknown.',
        'Do not treat it as failed, or seek the same effect another way. Tell the user: a person must check the target and settle it. Until then, the same call gives this answer and is not executed again.',
      );
  }
}

export function wordsOnQuestion(question: Question): string {
  switch (question.status) {
    case 'answered':
      return `That is the answer of ${question.answered_by}.`;
    case 'pending':
      return `Nobody has answered yet. The question is open until ${question.expires_at}. To go on waiting, call ${ASK_HUMAN} again with the same arguments.`;
    case 'expired':
      return 'Nobody answered in time. Do not assume an answer.';
    case 'cancelled':
      return 'The question was closed without an answer.';
  }
}

export function wordsOnPage({ offset, next_offset, total_chars }: Omit<ResultPage, 'text'>): string {
  const next =
    next_offset === null
      ? 'That is the end.'
      : `To go on, call ${READ_RESULT} with the offset ${next_offset}.`;
  return `These are characters ${offset} to ${next_offset ?? total_chars} of the result’s ${total_chars}, as JSON text. ${next}`;
}

function howToGoOn({ approval_id, run_id, step_id }: Call): string {
  const call = approval_id === undefined ? { run_id, step_id } : { approval_id };
  return `To get the outcome, call ${WAIT_FOR_APPROVAL} with ${JSON.stringify(call)}.`;
}

export function questionOf({ question, approval_id }: Call): string | undefined {
  if (!question) return undefined;
  const args = JSON.stringify({ approval_id, answer: 'YOUR ANSWER' });
  return `Before deciding, ${question.by} asks you: ${JSON.stringify(question.text)}. To answer and go on waiting, call ${WAIT_FOR_APPROVAL} with ${args}.`;
}

function editOf({ edited, params, status }: Call): string | undefined {
  if (!edited) return undefined;
  return [
    `A person (${edited.by}) edited this call: ${edited.changes.map(describe).join('; ')}.`,
    edited.reason && `Their reason: ${sentence(edited.reason)}`,
    `${status === 'succeeded' ? 'It ran with' : 'Its arguments are now'} ${JSON.stringify(params)}.`,
    'The change is deliberate, so do not make up the difference with another call.',
  ]
    .filter(Boolean)
    .join(' ');
}

function describe({ path, from, to }: Change): string {
  if (to === undefined) return `removed ${path}`;
  if (from === undefined) return `set ${path} to ${JSON.stringify(to)}`;
  return `changed ${path} from ${JSON.stringify(from)} to ${JSON.stringify(to)}`;
}

function sentence(text: string | undefined): string | undefined {
  return text && !/[.!?。！？]$/.test(text) ? `${text}.` : text;
}
