import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { messageOf } from '@/lib/core/errors';
import { digestOf } from '@/lib/core/hash';
import { parseInput } from '@/lib/core/parse-input';
import { type Call, json, jsonObject } from '@/lib/core/wire';
import { explain } from '@/lib/sdk/explain';
import { httpTransport } from '@/lib/sdk/http';
import { reportOutcome } from '@/lib/sdk/report-outcome';
import { Step } from '@/lib/sdk/step';
import type { Transport } from '@/lib/sdk/transport';
import type { Call as Told } from '@/lib/sdk/types';
import { readSettings } from '@/lib/settings/settings';
import { note } from './terminal';

export interface HookOptions {
  /** Claude Code's own time-out for this hook, after which it would run the tool. */
  timeout: number;
  skip: string;
}

const RETRY_MS = 3_000;
const CANCEL_MS = 1_000;

const Input = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  tool_use_id: z.string().min(1),
  tool_name: z.string(),
  tool_input: jsonObject,
  tool_response: json.optional(),
  error: json.optional(),
  is_interrupt: z.boolean().optional(),
});
type Input = z.output<typeof Input>;

/** A session is a run. Both hooks of one use come to the same step, and use its id for their claim. */
function stepFor(
  input: Input,
  wait: number,
  signal: AbortSignal,
): { transport: Transport; run_id: string; step: Step<Call> } {
  const { url, key } = readSettings();
  if (!url || !key) throw new Error('Set TRISLUICE_URL and TRISLUICE_KEY.');
  const transport = httpTransport({ url, key, retryMs: RETRY_MS });
  const run_id = `claude-${digestOf(input.session_id).slice(0, 24)}`;
  const step = new Step<Call>(
    transport,
    `/runs/${run_id}/calls`,
    `use-${digestOf(input.tool_use_id).slice(0, 24)}`,
    { wait, signal },
  );
  return { transport, run_id, step };
}

async function before(input: Input, secondsLeft: number): Promise<object> {
  const signal = AbortSignal.timeout(Math.ceil(secondsLeft * 1000));
  const { transport, run_id, step } = stepFor(input, Math.max(0, secondsLeft - 1), signal);
  const brief = { run_id, goal: `Claude Code session ${input.session_id}`, env: { client: 'claude-code' } };
  await transport({ method: 'POST', path: '/runs', body: brief, signal });

  let call = await step.open(
    { tool: input.tool_name, params: input.tool_input, claim_id: step.id },
    { hold: false },
  );
  if (!call.claimed) call = await step.settle(call);
  if (call.status === 'approved')
    call = await step.post('claim', { claim_id: step.id, params: call.params }, signal);
  if (call.claimed) {
    if (!call.edited)
      return { permissionDecision: 'allow', permissionDecisionReason: 'Trisluice allows it.' };
    const additionalContext = `${call.edited.by} edited this call. It runs with ${JSON.stringify(call.params)}. Do not restore your own values.`;
    return {
      permissionDecision: 'allow',
      permissionDecisionReason: additionalContext,
      updatedInput: call.params,
      additionalContext,
    };
  }
  if (call.status !== 'pending' && call.status !== 'approved') throw new Error(explain(call as Told));
  // Nobody would run it any more, so nobody should be asked.
  await step.post('cancel', {}, AbortSignal.timeout(CANCEL_MS));
  throw new Error(call.reason ?? 'Nobody decided in time, so the call did not run. Tell the user.');
}

async function after(input: Input, secondsLeft: number): Promise<void> {
  const { step } = stepFor(input, 0, AbortSignal.timeout(Math.ceil(secondsLeft * 1000)));
  const status =
    input.hook_event_name === 'PostToolUse' ? 'succeeded' : input.is_interrupt ? 'unknown' : 'failed';
  await reportOutcome(step, step.id, { status, result: input.tool_response ?? input.error });
}

/** Claude Code runs the tool unless it is told not to, so whatever goes wrong before a use is a denial. */
export async function hook({ timeout, skip }: HookOptions): Promise<void> {
  let input: Input;
  try {
    input = parseInput(Input, JSON.parse(await text(process.stdin)));
  } catch (error) {
    note(`Trisluice could not read this hook’s input: ${messageOf(error)}`);
    process.exitCode = 2;
    return;
  }
  if (input.tool_name.startsWith(skip)) return;
  const secondsLeft = Math.max(0.1, timeout - Math.min(15, Math.max(2, timeout / 10)) - process.uptime());
  if (input.hook_event_name !== 'PreToolUse') return after(input, secondsLeft);
  const verdict = await before(input, secondsLeft).catch((error: unknown) => {
    return { permissionDecision: 'deny', permissionDecisionReason: `Trisluice: ${messageOf(error)}` };
  });
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...verdict } }));
}
