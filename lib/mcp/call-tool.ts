import type { CallToolResult } from '@modelcontextprotocol/server';
import type { JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { collectCall } from '@/lib/services/calls/collect';
import { proposeMerged } from '@/lib/services/calls/propose-merged';
import { askMerged } from '@/lib/services/questions/ask-merged';
import { answerOfCall, answerOfQuestion, isUnderWay, type McpCall } from './answer';
import { ASK_HUMAN, AskHuman, WAIT_FOR_APPROVAL, WaitForApproval } from './built-in-tools';
import { type Caller, holdOf } from './caller';
import { fitOutputSchema } from './output-schema';

/** `startTask` is given for a client that declared tasks. */
export async function callTool(
  caller: Caller,
  tool: string,
  params: JsonObject,
  startTask?: (call: McpCall) => Promise<CallToolResult>,
): Promise<CallToolResult> {
  const { gate, agent, runId: run_id } = caller;
  const hold = await holdOf(caller);
  if (tool === WAIT_FOR_APPROVAL) {
    return answerOfCall(await collectCall(gate, agent, parseInput(WaitForApproval, params), hold));
  }
  if (tool === ASK_HUMAN) {
    return answerOfQuestion(await askMerged(gate, agent, { run_id, ...parseInput(AskHuman, params) }, hold));
  }

  // A task spares its client the wait for a person, but the wait for a target is usually too short to need one.
  let call = await proposeMerged(
    gate,
    agent,
    { run_id, tool, params },
    startTask ? { ...hold, seconds: 0 } : hold,
  );
  if (startTask && isUnderWay(call) && call.status !== 'pending') {
    call = await collectCall(gate, agent, { run_id: call.run_id, step_id: call.step_id }, hold);
  }
  return startTask && isUnderWay(call) ? startTask(call) : fitOutputSchema(caller, call, answerOfCall(call));
}
