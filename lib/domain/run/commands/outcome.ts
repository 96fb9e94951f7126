import { referenceOf } from '@/lib/domain/policy/describe';
import { parseResult } from '@/lib/domain/policy/read-result';
import { policyCall } from '@/lib/domain/run/judge';
import { GateError } from '@/lib/core/errors';
import type { Outcome } from '@/lib/core/outcome';
import { actorOf, type Agent } from '@/lib/domain/permissions';
import { type Draft, GATE } from '@/lib/domain/run/draft';
import type { Answer } from '@/lib/domain/run/events';
import type { CallStep } from '@/lib/domain/run/state';

interface RecordAnswer {
  step_id: string;
  lease_id: string;
  outcome: Outcome;
  /** The name of the MCP server that answered. */
  server?: string;
}

/** The answer to a request that the gate sent. */
export function recordAnswer(draft: Draft, command: RecordAnswer): string {
  record(draft, GATE, draft.call(command.step_id), command);
  return command.step_id;
}

/** An agent's account of a call that it claimed. */
export function reportOutcome(draft: Draft, command: RecordAnswer & { agent: Agent }): string {
  const step = draft.latest(command.step_id);
  if (step.executor !== 'agent') throw new GateError('not_claimable', 'The gate runs this tool itself.');
  record(draft, actorOf(command.agent), step, command);
  return command.step_id;
}

function record(
  draft: Draft,
  actor: string,
  step: CallStep,
  { lease_id, outcome, server }: RecordAnswer,
): void {
  if (!step.dispatch) throw new GateError('wrong_state', 'This call has not been claimed.');
  if (step.dispatch.lease_id !== lease_id)
    throw new GateError('already_claimed', 'Another claim holds this call.');
  if (step.answered) return;

  const answer: Answer = {
    status: outcome.status,
    result_digest: outcome.resultJson === undefined ? undefined : draft.storeText(outcome.resultJson),
    result_cut: outcome.cut || undefined,
    http_status: outcome.httpStatus,
    code: outcome.code,
    reason_digest: draft.storeReason(outcome.reason),
  };
  noteReference(draft, step, outcome);
  const version = outcome.serverVersion?.slice(0, 100).toWellFormed();
  const env = server && version ? { mcp_server_versions: { [server]: version } } : undefined;
  if (step.status === 'executing') {
    draft.emit(actor, 'call_outcome', step.step_id, answer, env);
    return;
  }
  const settled = step.status !== 'unknown' && step.code !== 'lease_lost' && outcome.status !== 'unknown';
  const contradicts = settled && (step.status === 'succeeded') !== (outcome.status === 'succeeded');
  draft.emit(actor, 'late_answer', step.step_id, { ...answer, contradicts: contradicts || undefined }, env);
}

/** A document's number is often given by the target, and so is known only now. */
function noteReference(draft: Draft, step: CallStep, { status, resultJson, cut }: Outcome): void {
  const tool = draft.policy.tools.get(step.tool);
  if (!tool?.spec.reference?.includes('result') || status !== 'succeeded' || !resultJson || cut) return;
  const reference = referenceOf(
    tool,
    policyCall(draft, step.tool, draft.params(step)),
    parseResult(resultJson),
  );
  if (reference) draft.references.set(step.step_id, reference);
}
