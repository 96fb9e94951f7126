import { type Draft, GATE } from './draft';
import type { RunPayloads } from './events';
import type { RecordStep, StepState } from './state';

/** A finished step of the source run. `input` and `output` are JSON text. */
export interface InheritedStep extends Omit<
  RunPayloads['step_recorded'],
  'input_digest' | 'output_digest' | 'inherited'
> {
  step_id: string;
  input?: string;
  output?: string;
}

export interface Fork {
  from: NonNullable<RunPayloads['run_started']['forked_from']>;
  steps: InheritedStep[];
}

/** A fork gets answers and nothing else: no approval, lease or operation. So its record stands by itself. */
export function inherit(draft: Draft, steps: InheritedStep[]): void {
  for (const { step_id, input, output, ...fields } of steps) {
    draft.emit(GATE, 'step_recorded', step_id, {
      ...fields,
      input_digest: input && draft.storeText(input),
      output_digest: output && draft.storeText(output),
      inherited: true,
    });
  }
}

export function isInherited(
  step: StepState | undefined,
  type: 'call' | 'question' | 'model',
  inputDigest?: string,
): step is RecordStep & { inherited: true } {
  return (
    step?.kind === 'record' &&
    step.inherited === true &&
    step.type === type &&
    (inputDigest ?? step.input_digest) === step.input_digest
  );
}
