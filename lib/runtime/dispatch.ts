import type { Outcome } from '@/lib/core/outcome';
import { isUnavailable } from '@/lib/db/errors';
import type { Draft, Send } from '@/lib/domain/run/draft';
import { checkResult } from '@/lib/domain/run/results/check-result';
import { awaitsDispatch } from '@/lib/domain/run/state';
import type { Job } from '@/lib/executors/job';
import type { RunRef } from '@/lib/log/read';
import { callerOf } from '@/lib/outbound/caller';
import type { Gate } from './gate';
import { inFlightOf, type Transact } from './in-flight';

const RECORD_RETRY_MS = 500;
/** An answer that cannot be recorded in time is still evidence, so it is kept through an outage this long. */
const RECORD_FOR_MS = 60 * 60_000;

/** Starts what a committed decision has made due: its requests, and the rechecks that it left for later. */
export function startWhatIsDue(gate: Gate, ref: RunRef, draft: Draft, transact: Transact): void {
  const fields = { tenant_id: ref.tenantId, run_id: ref.runId };
  for (const { event_type, step_id } of draft.events) {
    const step = event_type === 'approval_granted' && step_id !== null && draft.view.steps.get(step_id);
    if (step && awaitsDispatch(step)) dispatchApproved(gate, ref, step.step_id, transact);
  }
  for (const send of draft.sends) {
    void gate.background.run('record an outcome', fields, () =>
      sendAndRecord(gate, ref, draft, send, transact),
    );
  }
}

export function dispatchApproved(gate: Gate, ref: RunRef, step_id: string, transact: Transact): void {
  void gate.background.run<unknown>('dispatch a call', { tenant_id: ref.tenantId, run_id: ref.runId }, () =>
    gate.dispatchElsewhere ? gate.dispatchElsewhere(ref, step_id) : transact({ kind: 'dispatch', step_id }),
  );
}

async function sendAndRecord(
  gate: Gate,
  ref: RunRef,
  draft: Draft,
  send: Send,
  transact: Transact,
): Promise<unknown> {
  const { step_id, lease_id, tool } = send;
  const command = { kind: 'record_answer', step_id, lease_id, server: tool.server?.name } as const;
  const inFlight = inFlightOf(gate, ref, send, transact);
  const caller = callerOf(draft.facts.authority, draft.run, draft.call(step_id).key_id);
  const sendIt = (traceparent?: string) =>
    sendWithinLease(gate, ref, send, { caller, inFlight, traceparent });
  const outcome =
    send.withheld ?? checkResult(tool, await (gate.traces?.sending(ref, draft, send, sendIt) ?? sendIt()));
  const giveUpAt = Date.now() + RECORD_FOR_MS;
  for (;;) {
    try {
      return await transact({ outcome, ...command });
    } catch (error) {
      const passing = isUnavailable(error) || (error as { code?: string }).code === 'unavailable';
      if (!passing || gate.background.closing || Date.now() > giveUpAt) throw error;
      await gate.background.pause(RECORD_RETRY_MS);
    }
  }
}

/** A request must be over before its lease is, or a person could call it not applied while it is on its way. */
function sendWithinLease(
  gate: Gate,
  { tenantId }: RunRef,
  send: Send,
  more: Pick<Job, 'caller' | 'inFlight' | 'traceparent'>,
): Promise<Outcome> | Outcome {
  const { tool, params, current, operation_id, lease_until } = send;
  if (gate.clock.now() + tool.spec.executor.timeout_seconds * 1000 > Date.parse(lease_until)) {
    const reason = 'The gate was held up for too long after committing to this call, and did not send it.';
    return { status: 'failed', code: 'target_unreachable', reason };
  }
  return gate.executors.execute({ tenantId, tool, params, current, operationId: operation_id, ...more });
}
