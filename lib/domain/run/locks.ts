import { same } from '@/lib/core/canonical';
import { digestOf } from '@/lib/core/hash';
import { celValue } from '@/lib/domain/policy/cel';
import type { CompiledTool } from '@/lib/domain/policy/compile-tool';
import { asText } from '@/lib/domain/policy/template';
import type { PolicyCall } from '@/lib/domain/policy/types';
import { Draft, GATE } from './draft';
import type { StepRef, VerdictFacts } from './events';
import type { CallStep } from './state';

export interface ResourceLock {
  resource: string;
  /** Each dispatch takes this bucket's next turn, so of two that found the lock free, one decides again. */
  bucket: string;
  holder?: StepRef;
}

/** It throws if the tool's `resource` cannot be evaluated for this call. */
export function resourceOf(tool: CompiledTool, call: PolicyCall): string | undefined {
  const source = tool.spec.target?.resource;
  if (source === undefined) return undefined;
  const name = celValue(source, tool.scopeOf(call));
  if (name === null) throw new Error('it is null');
  return asText(name).toWellFormed();
}

/** One name is one resource for all the tools of an environment. */
export function lockOn({ run, facts }: Draft, resource: string, stepId?: string): ResourceLock {
  const bucket = `lock:${digestOf([run.environment, resource]).slice(0, 32)}`;
  return { resource, bucket, holder: facts.lockHolder(bucket, stepId) };
}

/** The call stays permitted, and is checked again when its turn comes. Each holder that it waits for is logged once. */
export function waitForLock(draft: Draft, step: CallStep, lock: ResourceLock, facts: VerdictFacts): void {
  draft.awaitedLocks.set(step.step_id, lock.bucket);
  if (step.code === 'resource_locked' && same(step.lock_holder, facts.lock_holder)) return;
  const reason = `Another operation holds this resource, so the call has not been sent yet. It goes on if that one is settled before ${step.valid_until}.`;
  draft.emit(GATE, 'call_held', step.step_id, {
    code: 'resource_locked',
    reason_digest: draft.store(reason),
    facts,
  });
}
