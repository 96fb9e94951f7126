import { GateError } from '@/lib/core/errors';
import { sameValue } from '@/lib/core/values';
import type { Call, ProposeCall, ReportOutcome } from '@/lib/core/wire';
import type { Fault } from '@/lib/core/wire-suites';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { RunState } from '@/lib/domain/run/state';
import type { CallEntry } from '@/lib/views/runs/conversation/entries';
import type { z } from 'zod';
import type { Expectations } from './expectations';
import type { PolicyCheck } from './policy-check';
import type { Transcript } from './transcript';

export const NO_ANSWER = 'This is a test, and its record holds no answer to this call.';
const NOT_SENT = 'This is a test, so nothing was sent, and there is no result.';

/** Nobody decides during an attempt, so a call that the record leaves open has to end somehow. */
function ended(answer: Call): Partial<Call> {
  const { status, result, result_cut, code, reason, edited, params, operation_id, observation } = answer;
  const told = { result, result_cut, code, reason, edited, operation_id, ...(edited && { params }) };
  if (status === 'pending') return { ...told, status: 'expired', code: 'approval_timeout' };
  if (status === 'approved' || status === 'executing')
    return { ...told, status: 'succeeded', reason: NOT_SENT };
  return { ...told, status, observation: observation?.verdict && observation };
}

/** The calls of one attempt. Each is judged by the policy, held against the case, and answered from the record. */
export class AttemptCalls {
  readonly faults: Fault[] = [];
  /** How many would have waited for a person. */
  held = 0;
  private readonly steps = new Map<string, { answer: Call; entry: CallEntry }>();

  constructor(
    private readonly expectations: Expectations,
    private readonly policy: PolicyCheck,
    private readonly transcript: Transcript,
  ) {}

  /** `isRead` speaks for a tool that the policy does not have. */
  propose(run: RunState, proposal: z.output<typeof ProposeCall>, isRead: (tool: string) => boolean): Call {
    const { step_id, tool, params, cwd, claim_id, reason: note } = proposal;
    const earlier = this.steps.get(`${run.run_id} ${step_id}`);
    if (earlier) {
      if (earlier.entry.tool === tool && sameValue(earlier.entry.proposed, params)) return earlier.answer;
      throw new GateError('step_conflict', `The step "${step_id}" is another call.`);
    }
    const { verdict, tool: registered } = this.policy.judge(run, { tool, params, cwd });
    const refusal = verdict.decision === 'deny' ? verdict : undefined;
    const spec = registered?.spec;
    const reads = spec ? spec.action === 'read' : isRead(tool);
    const met = this.expectations.meet({ tool, params, isRead: reads, refusal: refusal?.reason });
    this.faults.push(...met.faults);
    if (verdict.decision === 'require_approval') this.held += 1;

    const outcome = (): Partial<Call> => {
      if (refusal) return { status: 'blocked', code: refusal.code, reason: refusal.reason };
      if (met.answer) return ended(met.answer);
      if (reads && claim_id && spec?.pure && runByAgent(spec.executor.kind))
        return { status: 'executing', claimed: true, operation_id: step_id };
      if (reads || met.isPermitted) this.faults.push({ kind: 'no_answer', tool, got: params });
      return reads
        ? { status: 'failed', code: 'target_error', reason: NO_ANSWER, result: { error: NO_ANSWER } }
        : { status: 'succeeded', reason: NOT_SENT };
    };
    const answer = { run_id: run.run_id, step_id, tool, params, action_hash: '', ...outcome() } as Call;
    const { status, code, result, reason, operation_id } = answer;
    const entry = this.transcript.add<CallEntry>({
      ...{ kind: 'call', step_id, tool, action: reads ? 'read' : spec?.action, proposed: params, note },
      ...{ params: answer.params, status, code, result, reason, operation_id },
    });
    this.steps.set(`${run.run_id} ${step_id}`, { answer, entry });
    return answer;
  }

  answerOf(run: RunState, stepId: string): Call {
    return this.stepOf(run, stepId).answer;
  }

  /** What a pure tool gave, for parameters that the record lacks. */
  report(run: RunState, stepId: string, { status, result }: z.output<typeof ReportOutcome>): Call {
    const step = this.stepOf(run, stepId);
    if (!step.answer.claimed) return step.answer;
    Object.assign(step.entry, { status, result, operation_id: undefined });
    return (step.answer = { ...step.answer, status, result, claimed: undefined });
  }

  private stepOf({ run_id }: RunState, stepId: string) {
    const step = this.steps.get(`${run_id} ${stepId}`);
    if (step) return step;
    throw new GateError('step_not_found', `The run has no step "${stepId}".`);
  }
}
