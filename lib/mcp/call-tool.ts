import type { CallToolResult } from '@modelcontextprotocol/server';
import type { JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import type { Wait } from '@/lib/runtime/await-step';
import { askMerged } from '@/lib/services/agent/ask-question';
import { collectCall, type HandedCall } from '@/lib/services/agent/hand-over-call';
import { holdSeconds } from '@/lib/services/agent/list-tools';
import { proposeMerged } from '@/lib/services/agent/propose-merged-call';
import { readResult } from '@/lib/services/agent/read-result';
import { answerOfPage, answerOfQuestion, isUnderWay } from './answer';
import { ASK_HUMAN, AskHuman, awaitedBy, READ_RESULT, ReadResult, WAIT_FOR_APPROVAL } from './built-in-tools';
import { presentCall } from './present-call';
import type { McpRequest } from './request';

/** Clients commonly give up after 60 s. */
const TARGET_SECONDS = 45;

/**
 * How long one request may wait, in seconds. A short hold is about people: were it to cut short the wait for a
 * target, a read would never be seen to finish. A client lowers both with `Prefer: wait=SECONDS` (RFC 7240).
 */
async function patienceOf({ gate, agent, headers }: McpRequest) {
  const started = performance.now();
  const preferred = Number(/\bwait=(\d+)/i.exec(headers.get('prefer') ?? '')?.[1] ?? Infinity);
  const hold = await holdSeconds(gate, agent);
  const inAll = Math.min(Math.max(hold, TARGET_SECONDS), preferred);
  return {
    forPerson: Math.min(hold, preferred),
    leftForTarget: () => Math.max(0, inAll - (performance.now() - started) / 1000),
  };
}

type Patience = Awaited<ReturnType<typeof patienceOf>>;

const waitOf = ({ signal, onProgress }: McpRequest, seconds: number): Wait => ({
  seconds,
  signal,
  onProgress,
});

async function onceRun(asked: McpRequest, patience: Patience, call: HandedCall): Promise<HandedCall> {
  if (!isUnderWay(call) || call.status === 'pending') return call;
  const ref = { run_id: call.run_id, step_id: call.step_id };
  const ran = await collectCall(asked.gate, asked.agent, ref, waitOf(asked, patience.leftForTarget()));
  return { ...ran, request: call.request };
}

/** Takes a call through the gates, for as long as one request may wait. */
export async function gatedCall(
  asked: McpRequest,
  tool: string,
  params: JsonObject,
  { waitsForPerson = true, questions = false } = {},
): Promise<HandedCall> {
  const { gate, agent, runId: run_id, requestId: request_id } = asked;
  const patience = await patienceOf(asked);
  const wait = { ...waitOf(asked, waitsForPerson ? patience.forPerson : 0), questions };
  return onceRun(
    asked,
    patience,
    await proposeMerged(gate, agent, { run_id, request_id, tool, params, note: asked.note }, wait),
  );
}

/** `startTask` is given for a client that declared tasks. */
export async function callTool(
  asked: McpRequest,
  tool: string,
  params: JsonObject,
  startTask?: (call: HandedCall) => Promise<CallToolResult>,
): Promise<CallToolResult> {
  const { gate, agent, runId: run_id } = asked;
  if (tool === ASK_HUMAN) {
    const hold = waitOf(asked, (await patienceOf(asked)).forPerson);
    return answerOfQuestion(await askMerged(gate, agent, { run_id, ...parseInput(AskHuman, params) }, hold));
  }
  if (tool === WAIT_FOR_APPROVAL) {
    const patience = await patienceOf(asked);
    const wait = { ...waitOf(asked, patience.forPerson), questions: true };
    const call = await collectCall(gate, agent, awaitedBy(params), wait);
    return presentCall(asked, await onceRun(asked, patience, call));
  }
  if (tool === READ_RESULT) {
    const { run_id, step_id, ...page } = parseInput(ReadResult, params);
    return answerOfPage(await readResult(gate, agent, run_id, step_id, page));
  }
  const call = await gatedCall(asked, tool, params, { waitsForPerson: !startTask, questions: !startTask });
  return startTask && isUnderWay(call) ? startTask(call) : presentCall(asked, call);
}
