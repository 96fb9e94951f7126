import { parseInput } from '@/lib/core/parse-input';
import type { CodingClient } from '@/lib/core/vocabulary';
import type { Call } from '@/lib/core/wire';
import { type HookAnswer, HookUse } from '@/lib/core/wire-hooks';
import { CLIENTS } from '@/lib/domain/coding/clients';
import { denial, hookOutput } from '@/lib/domain/coding/output';
import { stepIdOf } from '@/lib/domain/coding/ids';
import { briefOf, noteOf } from '@/lib/domain/coding/account';
import type { Agent } from '@/lib/domain/permissions';
import { type Command, decide } from '@/lib/domain/run/decide';
import { RUN_ENDINGS } from '@/lib/domain/run/end-run';
import { type RunState, stepOfUse } from '@/lib/domain/run/state';
import { readLatestCalls, readStep, type RunRef } from '@/lib/log/read';
import { awaitStep, type Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';
import { consult, transact } from '@/lib/runtime/transact';
import { explain } from '@/lib/sdk/explain';
import type { Call as Told } from '@/lib/sdk/types';
import { runRef } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { answerCall } from './answer-call';
import { checkRate } from './check-rate';
import { holdsClaim } from './claim-call';
import { lastRunOf, runOf } from './conversation-run';
import { endUse } from './end-use';
import { stepFor, wordsOnQuestion } from './hook-question';

/** What a coding agent's hook is to tell its client before a tool runs. The same request again is the same call. */
export const judgeUse = service(
  'agent',
  async (gate, agent, client: CodingClient, body: unknown, wait: Wait): Promise<HookAnswer> => {
    const use = parseInput(HookUse, body);
    const { session_id, tool_name: tool, tool_input: params, parent_tool_use_id } = use.input;
    const use_id = stepIdOf(use.input.tool_use_id);
    if (use.input.review_only) return {};
    // A use that waits belongs to the run that has it, even if the conversation has ended since.
    const last = (await lastRunOf(gate, agent, { client, session_id }))?.run;
    const step_id = last ? await stepFor(gate, agent, last, use) : use_id;
    if (!step_id) return { wants_account: true };
    const isKnown = last && (await readStep(gate.db, runRef(agent, last.run_id), step_id));
    if (use.withdraw)
      return isKnown ? withdraw(gate, agent, runRef(agent, last.run_id), { step_id, use_id }) : {};
    const run =
      last && (isKnown || last.status === 'running')
        ? last
        : await runOf(gate, agent, { client, session_id });
    const ref = runRef(agent, run.run_id);

    if (!run.prompts && use.account?.prompt)
      await transact(gate, ref, {
        kind: 'give_prompt',
        agent,
        brief: briefOf(client, use, use.account.prompt),
      });
    if (tool.startsWith(use.skip)) return announce(gate, agent, run, use);
    const isPatchOfLine = client === 'codex' && tool === 'apply_patch' && parent_tool_use_id;
    if (isPatchOfLine && (await wasApproved(gate, ref, stepOfUse(run, stepIdOf(parent_tool_use_id)))))
      return {};

    const command = {
      kind: 'propose',
      agent,
      step_id,
      tool,
      params,
      note: noteOf(use),
      claim_id: use_id,
    } as const;
    if (!isKnown) {
      // The hook's search of its machine takes time, and only a card or a goal needs it.
      const lacksGoal = !run.prompts && run.calls === 0;
      if (!use.account && (lacksGoal || (await wouldAsk(gate, ref, command)))) return { wants_account: true };
      await checkRate(gate, agent, ref);
    }
    let seen = await transact(gate, ref, command);
    if (!holdsClaim(seen.draft, step_id, use_id))
      seen = await awaitStep(gate, agent, seen, { ...wait, questions: 'hook' });
    let call = await answerCall(gate, seen.draft, step_id);
    if (call.question && seen.draft.run.turned_back?.some((one) => one.step_id === step_id && !one.use_id))
      return { output: denial(wordsOnQuestion(call.question)) };
    const verdict = verdictOn(client, use, call);
    if (call.status === 'approved' && !wait.signal?.aborted) {
      if (call.edited && !verdict) return refuseEdit(gate, agent, ref, call);
      seen = await transact(gate, ref, {
        kind: 'claim',
        agent,
        step_id,
        claim_id: use_id,
        params: call.params,
      });
      call = await answerCall(gate, seen.draft, step_id);
    }
    if (holdsClaim(seen.draft, step_id, use_id)) return { output: verdict && hookOutput(verdict) };
    if (call.status === 'pending') return { waiting: true };
    // A stop switch or a lock holds it back. Nobody would run it later.
    if (call.status === 'approved') await transact(gate, ref, { kind: 'cancel_call', agent, step_id });
    return { output: denial((call.status === 'approved' && call.reason) || explain(call as Told)) };
  },
);

/** When policy alone allows a use, the client is told nothing, and so its own permissions decide. */
function verdictOn(client: CodingClient, { input }: HookUse, { edited, params, grant, approval_id }: Call) {
  if (edited) {
    const why = edited.reason ? ` Their reason: ${edited.reason}` : '';
    const words = `${edited.by} edited this call. It runs with ${JSON.stringify(params)}. Do not restore your own values.${why}`;
    return CLIENTS[client].edited(input, params, words);
  }
  if (grant) return CLIENTS[client].approved(input, `${grant.by} allowed the like in Trisluice.`);
  return approval_id ? CLIENTS[client].approved(input, 'A person approved it in Trisluice.') : undefined;
}

async function refuseEdit(gate: Gate, agent: Agent, ref: RunRef, call: Call): Promise<HookAnswer> {
  await transact(gate, ref, { kind: 'cancel_call', agent, step_id: call.step_id });
  const words = `${call.edited?.by} edited this call, and your client cannot run an edit of it, so nothing ran.`;
  return { output: denial(`${words} Make the call again with ${JSON.stringify(call.params)}.`) };
}

function wouldAsk(gate: Gate, ref: RunRef, command: Command): Promise<boolean> {
  return consult(gate, ref, [], ({ run }, facts) =>
    decide(ref.runId, run, command, facts).draft.events.some(
      ({ event_type }) => event_type === 'approval_requested',
    ),
  );
}

/** Whether a person read this shell line, with the patch in it, and let it run. */
async function wasApproved(gate: Gate, { tenantId, runId }: RunRef, step_id: string): Promise<boolean> {
  const [line] = await readLatestCalls(gate.db, tenantId, [{ run_id: runId, step_id }]);
  return (
    line?.tool === 'Bash' &&
    line.status === 'executing' &&
    line.approval?.status === 'approved' &&
    !line.grant
  );
}

/** The gate judges its own MCP tools when they are called. Until then it only learns whose call that will be. */
async function announce(
  gate: Gate,
  agent: Agent,
  { run_id, status }: RunState,
  use: HookUse,
): Promise<HookAnswer> {
  if (status !== 'running')
    return { output: denial(`This run takes no more calls: ${RUN_ENDINGS[status]}.`) };
  if (!use.account) return { wants_account: true };
  const use_id = stepIdOf(use.input.tool_use_id);
  await transact(gate, runRef(agent, run_id), { kind: 'announce_call', agent, use_id, note: noteOf(use) });
  return {};
}

/** A claim may have crossed the withdrawal, but its answer never reached the client. */
async function withdraw(
  gate: Gate,
  agent: Agent,
  ref: RunRef,
  { step_id, use_id }: { step_id: string; use_id: string },
): Promise<HookAnswer> {
  await transact(gate, ref, { kind: 'cancel_call', agent, step_id });
  await endUse(gate, agent, { run_id: ref.runId, use_id }, { how: 'refused' });
  return {};
}
