import type { Fault } from '@/lib/core/wire-suites';
import { parseCall } from '@/lib/domain/effects/parse-call';
import type { Policy } from '@/lib/domain/policy/compile';
import { Attempt, type Outcome } from '@/lib/replay/eval/attempt';
import type { Case } from '@/lib/replay/eval/case';
import { PolicyCheck } from '@/lib/replay/eval/policy-check';
import { runCommand } from '@/lib/cli/replay/run-command';
import type { LiveModel } from './live-model';

export interface Ran extends Omit<Outcome, 'side'>, Partial<Pick<Outcome, 'side'>> {
  /** The end of what the command printed. */
  output: string;
  ms: number;
}

export interface Agent {
  command: string[];
  timeoutSeconds: number;
  model: LiveModel;
}

export async function runAttempt(
  { command, timeoutSeconds, model }: Agent,
  tested: Case,
  policy: Policy,
): Promise<Ran> {
  const kind = tested.obstacle;
  if (kind) return { verdict: 'inconclusive', faults: [{ kind }], held: 0, output: '', ms: 0 };
  const attempt = new Attempt(tested, new PolicyCheck(policy, parseCall));
  const began = performance.now();
  const { output, timedOut, failure } = await runCommand(
    command,
    {
      answer: (request) => attempt.answer(request),
      answerModel: (request, headers) => model.answer(attempt, request, headers),
      answerMcp: async (request) => (await import('./mcp-door')).answerMcp(attempt, request),
    },
    attempt.run.run_id,
    timeoutSeconds,
  );
  const ms = Math.round(performance.now() - began);
  const fault: Fault | undefined = timedOut
    ? { kind: 'timed_out', detail: String(timeoutSeconds) }
    : failure === undefined
      ? undefined
      : { kind: 'crashed', detail: failure };
  return { ...attempt.conclude(fault ? [fault] : [], ms), output, ms };
}
