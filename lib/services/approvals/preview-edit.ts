import { z } from 'zod';
import type { FieldIssue } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { CallCode } from '@/lib/core/vocabulary';
import { jsonObject } from '@/lib/core/wire';
import { authorisePerson, type Staff } from '@/lib/domain/permissions';
import type { CallDescription, Ground, LimitUse, TargetState } from '@/lib/domain/policy/types';
import { checkVoter } from '@/lib/domain/run/ballot';
import { Draft } from '@/lib/domain/run/draft';
import { targetVersion } from '@/lib/domain/run/judge';
import { approversNeeded, cardOf } from '@/lib/domain/run/open-call';
import { judgeInstead } from '@/lib/domain/run/replacement';
import type { Gate } from '@/lib/runtime/gate';
import { consult } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/ref';
import { findApproval } from './load';

export const PreviewEdit = z.strictObject({ params: jsonObject });

export type EditPreview =
  | {
      ok: true;
      approvers_required: number;
      grounds: Ground[];
      limits: LimitUse[];
      description?: CallDescription;
      target?: TargetState;
      target_version?: string;
    }
  | { ok: false; code: CallCode; reason: string; issues: FieldIssue[] };

/** What the gates would say to an edit. Nothing is recorded. */
export async function previewEdit(
  gate: Gate,
  who: Staff,
  approvalId: string,
  input: unknown,
): Promise<EditPreview> {
  const person = authorisePerson(who, 'decide');
  const { params } = parseInput(PreviewEdit, input);
  const { run_id, step_id } = await findApproval(gate, who, approvalId);
  return consult(gate, runRef(who, run_id), [step_id], ({ run }, facts): EditPreview => {
    const draft = new Draft(run_id, run, facts);
    const step = checkVoter(draft, person, step_id);
    const judgement = judgeInstead(draft, step, params);
    const { verdict, tool, target } = judgement;
    if (verdict.decision === 'deny')
      return { ok: false, code: verdict.code, reason: verdict.reason, issues: verdict.issues ?? [] };
    const { grounds, limits } = verdict;
    const description = tool && cardOf(tool, judgement);
    return {
      ok: true,
      approvers_required: approversNeeded(judgement, step),
      grounds,
      limits,
      description,
      target,
      target_version: targetVersion(draft, judgement),
    };
  });
}
