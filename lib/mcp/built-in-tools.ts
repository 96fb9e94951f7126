import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { AskQuestion, id, text } from '@/lib/core/wire';
import type { AwaitedCall } from '@/lib/services/agent/hand-over-call';

export const WAIT_FOR_APPROVAL = 'wait_for_approval';
export const ASK_HUMAN = 'ask_human';
export const READ_RESULT = 'read_result';

export const ReadResult = z.strictObject({
  run_id: id.describe('From the note on the excerpt.'),
  step_id: id.describe('From the note on the excerpt.'),
  offset: z.int().min(0).optional().describe('The character to start at. Each page gives the next one.'),
  limit: z.int().min(2).optional().describe('At most this many characters.'),
});

const WaitForApproval = z.strictObject({
  approval_id: id.optional().describe('From the answer that said the call is pending.'),
  run_id: id.optional().describe('With step_id, for a running call that has no approval_id.'),
  step_id: id.optional(),
  answer: text.optional().describe('Your answer, if an approver has asked you a question about the call.'),
});

/** The call that `wait_for_approval` asks after. */
export function awaitedBy(params: unknown): AwaitedCall {
  const { approval_id, run_id, step_id, answer } = parseInput(WaitForApproval, params);
  if (!approval_id && run_id && step_id) return { run_id, step_id, answer };
  return { ...parseInput(z.object({ approval_id: id }), { approval_id }), answer };
}

export const AskHuman = z.strictObject({
  question: AskQuestion.shape.question.describe(
    'Complete in itself: the person does not see this conversation.',
  ),
  choices: AskQuestion.shape.choices.describe('Answers to choose from.'),
  free_text: AskQuestion.shape.free_text.describe('With choices, whether another answer may be typed.'),
});

function builtIn(name: string, input: z.ZodObject, description: string): Tool {
  const inputSchema = z.toJSONSchema(input) as Tool['inputSchema'];
  return { name, description, inputSchema, annotations: { readOnlyHint: true } };
}

export const BUILT_IN_TOOLS = [
  builtIn(
    WAIT_FOR_APPROVAL,
    WaitForApproval,
    'Waits for a person’s decision on a call that was answered as pending, or for one that is still running, and gives that call’s outcome. It never runs anything again. If the call is still pending, call this again.',
  ),
  builtIn(
    ASK_HUMAN,
    AskHuman,
    'Asks a person a question and waits for the answer. If nobody has answered yet, call it again with the same arguments to go on waiting. An answer does not approve any call.',
  ),
  builtIn(
    READ_RESULT,
    ReadResult,
    'Reads, a page at a time, the whole of a result that was shown as an excerpt. It never runs anything again.',
  ),
];
