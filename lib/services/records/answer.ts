import { GateError } from '@/lib/core/errors';
import type { Recorded } from '@/lib/core/wire-records';
import { recordAnswer } from '@/lib/domain/run/answers';
import type { Draft } from '@/lib/domain/run/draft';
import type { RecordStep } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';
import { blobsOf } from '@/lib/services/runs/draft-blobs';

export async function answerRecord(gate: Gate, draft: Draft, step: RecordStep): Promise<Recorded> {
  const blobs = await blobsOf(gate, [draft], [step.output_digest]);
  if (step.output_digest && blobs.text(step.output_digest) === undefined) {
    throw new GateError('erased', `What step "${step.step_id}" recorded has been erased.`);
  }
  return recordAnswer(draft.runId, step, blobs);
}

/** What a call or a question answered in the run that this one forked from. */
export async function inheritedAnswer<Answer>(gate: Gate, draft: Draft, step: RecordStep): Promise<Answer> {
  return (await answerRecord(gate, draft, step)).output as Answer;
}
