import type { JsonObject } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import type { CallStatus } from '@/lib/core/vocabulary';
import type { Call } from '@/lib/core/wire';
import { changesBetween } from '@/lib/domain/run/changes';
import type { Draft } from '@/lib/domain/run/draft';
import { awaitsDispatch, type CallStep } from '@/lib/domain/run/state';
import { Blobs, readRunBlobs } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';

/** The call as its agent reads it. After an edit, the step answers for its latest replacement. */
export async function answerCall(
  gate: Gate,
  draft: Draft,
  stepId: string,
  known: Draft[] = [],
): Promise<Call> {
  const asked = draft.call(stepId);
  const step = draft.latest(stepId);
  const edit = lastEdit(draft, asked);
  const digests = [
    asked.params_digest,
    step.params_digest,
    step.result_digest,
    step.reason_digest,
    edit?.reason_digest,
  ];
  const blobs = await blobsOf(gate, [draft, ...known], digests);
  const params = blobs.get<JsonObject>(step.params_digest) ?? {};
  const result = blobs.text(step.result_digest);
  const { approval } = step;
  return {
    run_id: draft.runId,
    step_id: stepId,
    status: statusOf(step),
    tool: step.tool,
    params,
    action_hash: step.action_hash,
    approval_id: approval?.approval_id,
    approval_url: approval && `${gate.publicUrl}/approvals/${approval.approval_id}`,
    expires_at: step.status === 'pending' ? approval?.expires_at : undefined,
    operation_id: step.dispatch?.operation_id,
    result: result === undefined ? undefined : parseResult(result),
    result_cut: step.result_cut,
    code: step.code,
    reason: blobs.get<string>(step.reason_digest),
    edited: edit && {
      by: edit.email,
      step_id: step.step_id,
      changes: changesBetween(blobs.get(asked.params_digest), params),
      reason: blobs.get<string>(edit.reason_digest),
    },
    repeated: step.repeats ? true : undefined,
  };
}

/** To an agent, `approved` means that the call waits for its claim, or that a stop switch holds it back. */
function statusOf(step: CallStep): CallStatus {
  if (step.status === 'edited') throw new Error(`step ${step.step_id} was edited, and has no replacement`);
  return awaitsDispatch(step) && step.code !== 'stopped'
    ? 'executing'
    : (step as CallStep & { status: CallStatus }).status;
}

function lastEdit(draft: Draft, first: CallStep) {
  let edit;
  for (let step = first; step.replaced_by; step = draft.call(step.replaced_by)) {
    edit = step.approval?.votes.find((vote) => vote.kind === 'edit') ?? edit;
  }
  return edit;
}

/** What this request has just written need not be read back. */
async function blobsOf(
  gate: Gate,
  drafts: [Draft, ...Draft[]],
  digests: (string | undefined)[],
): Promise<Blobs> {
  const written = new Map(
    drafts.flatMap((draft) => [...draft.blobs.values()].map((blob) => [blob.digest, blob.content])),
  );
  if (digests.every((digest) => digest === undefined || written.has(digest))) return new Blobs(written);
  const [{ facts, runId }] = drafts;
  return readRunBlobs(gate.db, { tenantId: facts.authority.tenantId, runId }, digests);
}
