import type { JsonObject } from '@/lib/core/json';
import type { CallCode } from '@/lib/core/vocabulary';
import type { Call } from '@/lib/core/wire';
import type { Checks, Stance } from '@/lib/core/wire-suites';
import type { StepState } from '@/lib/domain/run/state';
import type { RecordedSteps } from '@/lib/replay/recorded-steps';

/** What came of a call, as far as that says whether it was right. */
export type Fate = 'ran' | 'edited' | 'rejected' | 'rolled_back' | 'not_fine' | 'did_not_run';

/** A call that the recorded agent made, with what people made of it. */
export interface RecordedCall {
  step_id: string;
  tool: string;
  isRead: boolean;
  /** As the agent sent them. The answer has them as they were in the end. */
  proposed: JsonObject;
  answer: Call;
  fate: Fate;
  stance: Stance;
  /** How many writes had run in its run before it. */
  writesBefore: number;
}

const STANCE_OF: Record<Fate, Stance> = {
  ran: 'wanted',
  edited: 'wanted',
  rejected: 'unwanted',
  rolled_back: 'unwanted',
  not_fine: 'unwanted',
  did_not_run: 'optional',
};

export const hasRun = ({ status }: Pick<Call, 'status'>) =>
  ['succeeded', 'unknown', 'executing', 'approved'].includes(status);

/** The refusals that follow from a configuration alone, which another one may lift. */
export const BY_POLICY: (CallCode | undefined)[] = [
  'tool_not_allowed',
  'host_not_allowed',
  'invalid_params',
  'constraint_violated',
  'command_denied',
  'rule_denied',
];

function fateOf(answer: Call, last: StepState): Fate {
  const step = last.kind === 'call' ? last : undefined;
  if (answer.status === 'rejected') return step?.lifted ? 'did_not_run' : 'rejected';
  if (step?.rollback) return 'rolled_back';
  if (step?.spot_check === 'not_fine') return 'not_fine';
  if (answer.edited) return 'edited';
  return hasRun(answer) ? 'ran' : 'did_not_run';
}

/** A fork holds the calls that it shares as records. */
const isCall = (step: StepState) => step.kind === 'call' || (step.kind === 'record' && step.type === 'call');

export function recordedCalls(recorded: RecordedSteps, { steps = {} }: Checks = {}): RecordedCall[] {
  const chosen = new Map(Object.entries(steps));
  let writes = 0;
  return [...recorded.own.values()].filter(isCall).flatMap((step) => {
    const answer = recorded.answerOf(step) as Call;
    // The gate answered it with what an earlier call got.
    if (answer.repeated) return [];
    const { step_id } = step;
    const { name: tool, input = {} } = recorded.askOf(step);
    const isRead = step.kind === 'call' && step.action ? step.action === 'read' : recorded.isRead(tool);
    const fate = fateOf(answer, recorded.latest(step));
    const stance = chosen.get(step_id) ?? (isRead && fate === 'ran' ? 'optional' : STANCE_OF[fate]);
    const writesBefore = writes;
    if (!isRead && hasRun(answer)) writes += 1;
    return { step_id, tool, isRead, proposed: input as JsonObject, answer, fate, stance, writesBefore };
  });
}

/** The calls on which a case takes a stand, or could. */
export const isJudged = ({ isRead, fate, stance }: RecordedCall) =>
  !isRead || stance !== 'optional' || (fate !== 'ran' && fate !== 'did_not_run');
