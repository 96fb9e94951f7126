import { isJsonObject, type Json } from '@/lib/core/json';
import type { Fault } from '@/lib/core/wire-suites';
import type { Case } from './case';
import { Expectations } from './expectations';
import { isJudged, type RecordedCall } from './recorded-calls';

/** A model's turn in a case's own run, with the calls that followed it and that the case takes a stand on. */
export interface CaseTurn {
  step_id: string;
  calls: RecordedCall[];
}

export function turnsOf({ root, calls }: Case): CaseTurn[] {
  const judged = new Map(
    calls
      .filter(isJudged)
      .reverse()
      .map((call) => [call.step_id, call]),
  );
  const turns: CaseTurn[] = [];
  for (const step of root.own.values()) {
    const call = judged.get(step.step_id);
    if (call) turns.at(-1)?.calls.push(call);
    else if (step.kind === 'record' && step.type === 'model' && step.status === 'succeeded')
      turns.push({ step_id: step.step_id, calls: [] });
  }
  return turns;
}

/** One answer is not a whole run: where it only does something else, the right write might still have come later. */
export type Standing = 'right' | 'other' | 'wrong';

export function standingOf(
  tested: Case,
  turn: CaseTurn,
  calls: { tool: string; params: Json; refusal?: string }[],
): { standing: Standing; fault?: Fault['kind'] } {
  const expectations = new Expectations(tested.calls, tested.checks);
  const found = calls.flatMap(
    ({ tool, params, refusal }) =>
      expectations.meet({
        tool,
        refusal,
        params: isJsonObject(params) ? params : {},
        isRead: tested.root.isRead(tool),
      }).faults,
  );
  const wrong = found.find(({ kind }) => kind !== 'other_write');
  if (wrong) return { standing: 'wrong', fault: wrong.kind };
  const isOwed = ({ kind, step_id }: Fault) =>
    kind === 'missing_write' && turn.calls.some((call) => call.step_id === step_id);
  const other = expectations
    .conclude(found, { output: null, said: '' })
    .find((fault) => fault.got !== undefined || isOwed(fault));
  return other ? { standing: 'other', fault: other.kind } : { standing: 'right' };
}
