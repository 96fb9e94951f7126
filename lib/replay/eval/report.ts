import { type CaseResult, type Fault, FAULT_KINDS, type Verdict } from '@/lib/core/wire-suites';
import sentences from './sentences.en.json' with { type: 'json' };

const rankOf = (kind: Fault['kind']) => FAULT_KINDS.indexOf(kind);

/** These say what an attempt lacked, and nothing against its agent. */
export const isLack = ({ kind }: Fault) => rankOf(kind) >= rankOf('no_model');

/** What an agent leaves undone says nothing if it was denied something that it needed. What it does wrong always counts. */
export function verdictOn(faults: Fault[]): Verdict {
  if (faults.some(({ kind }) => rankOf(kind) < rankOf('missing_write'))) return 'failed';
  // An agent that got no answer from its model has not shown that it would avoid anything.
  if (faults.some(({ kind }) => kind === 'no_model' || rankOf(kind) >= rankOf('erased')))
    return 'inconclusive';
  if (faults.every(isLack)) return 'passed';
  return faults.some(isLack) ? 'inconclusive' : 'failed';
}

/** Of the attempts that were conclusive. */
const passRateOf = ({ passed, failed }: Pick<CaseResult, 'passed' | 'failed'>) =>
  passed + failed > 0 ? passed / (passed + failed) : undefined;

export function resultOf(verdicts: Verdict[], neededRate: number): Omit<CaseResult, 'name'> {
  const count = (verdict: Verdict) => verdicts.filter((each) => each === verdict).length;
  const counts = { passed: count('passed'), failed: count('failed'), inconclusive: count('inconclusive') };
  const rate = passRateOf(counts);
  return {
    verdict: rate === undefined ? 'inconclusive' : rate >= neededRate ? 'passed' : 'failed',
    ...counts,
  };
}

export type Change = 'better' | 'worse' | 'new';

/** Against a baseline. A case that was inconclusive either time has not changed. */
export function changeOf(now: CaseResult, baseline: CaseResult[]): Change | undefined {
  const before = baseline.find(({ name }) => name === now.name);
  if (!before) return 'new';
  const [then, rate] = [passRateOf(before), passRateOf(now)];
  if (then === undefined || rate === undefined || then === rate) return undefined;
  return rate > then ? 'better' : 'worse';
}

export const inWords = (fault: Fault) =>
  sentences[fault.kind]
    .replaceAll(/\{(tool|detail)\}/g, (_, name: 'tool' | 'detail') => fault[name] ?? '')
    .trimEnd();
