import { z } from 'zod';
import { LIMITS } from '@/lib/core/limits';
import { id } from '@/lib/core/wire';
import { celValue } from '@/lib/domain/policy/cel';
import type { CompiledTool } from '@/lib/domain/policy/compile-tool';
import type { PolicyCall, Refusal } from '@/lib/domain/policy/types';
import { Draft } from './draft';

const Cited = z.array(id).min(1).max(LIMITS.evidenceSteps);

export function unrecorded(draft: Draft, stepIds: string[] = []): Refusal | undefined {
  const missing = stepIds.find((stepId) => !draft.step(stepId));
  if (missing === undefined) return undefined;
  return {
    code: 'invalid_evidence',
    reason: `Evidence must name earlier steps of this run, and "${missing}" is none.`,
  };
}

/** For a tool whose parameters carry their own evidence. */
export function evidenceRefusal(draft: Draft, tool: CompiledTool, call: PolicyCall): Refusal | undefined {
  const { evidence } = tool.spec;
  if (evidence === undefined) return undefined;
  let stepIds;
  try {
    stepIds = Cited.parse(celValue(evidence, tool.scopeOf(call)));
  } catch {
    return {
      code: 'invalid_evidence',
      reason: `\`${evidence}\` must list from 1 to ${LIMITS.evidenceSteps} step ids.`,
    };
  }
  return unrecorded(draft, stepIds);
}
