import { digestOf } from '@/lib/core/hash';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { Draft } from './draft';
import type { Dispatch } from './events';
import type { Judgement } from './judge';
import { isWrite, type CallStep } from './state';

/** By how much the gate's lease outlasts the tool's time-out: time to start sending, and to record the outcome. */
export const LEASE_MARGIN_MS = 10_000;

/** The intent to send a call. Unless an agent claims it, the gate is to send it once the intent has committed. */
export function lease(
  draft: Draft,
  { step_id, action_hash }: Pick<CallStep, 'step_id' | 'action_hash'>,
  tool: CompiledTool,
  { call, target, lock }: Judgement,
  claimId?: string,
): Dispatch {
  const { executor } = tool.spec;
  if (lock) draft.charges.push({ step_id, bucket: lock.bucket, amount: 0 });
  const { idempotent, lookup } = abilitiesOf(executor);
  const reconciles = isWrite(tool.spec) && (idempotent || lookup || target) ? (true as const) : undefined;
  const operation = digestOf([draft.facts.authority.tenantId, draft.runId, step_id, action_hash]);
  const operation_id = `op_${operation.slice(0, 32)}`;
  if (runByAgent(executor.kind)) {
    if (!claimId) throw new Error('an agent tool is dispatched only by a claim');
    return {
      operation_id,
      lease_id: claimId,
      lease_until: draft.after(executor.timeout_seconds * 1000),
      reconciles,
    };
  }
  const dispatch = { operation_id, ...leaseToSend(draft, tool), reconciles };
  const current = target?.state === 'unreadable' ? undefined : target?.current;
  draft.sends.push({ ...dispatch, step_id, tool, params: call.params, current });
  return dispatch;
}

export function leaseToSend(
  draft: Draft,
  { spec }: CompiledTool,
): Pick<Dispatch, 'lease_id' | 'lease_until'> {
  const lease_until = draft.after(spec.executor.timeout_seconds * 1000 + LEASE_MARGIN_MS);
  return { lease_id: draft.facts.newId('ls'), lease_until };
}
