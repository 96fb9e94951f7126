import junit from 'junit-report-builder';
import type { CaseResult, Fault, Verdict } from '@/lib/core/wire-suites';
import { patchOf } from '@/lib/replay/agent-report';
import { changeOf, inWords, isLack } from '@/lib/replay/eval/report';
import { asLines } from '@/lib/views/runs/comparison';
import { counted, print, printable } from '@/lib/cli/terminal';
import type { Ran } from './run-attempt';

/** `shown` is the first attempt that had the case's verdict. */
export interface Evaluated {
  result: CaseResult;
  shown: Ran;
  ms: number;
}

const FAULTS_SHOWN = 5;
const LEADS: Record<Verdict, string> = { passed: 'passed', failed: 'FAILED', inconclusive: 'inconclusive' };

const indented = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => `  ${line}`);

function linesOf(fault: Fault): string[] {
  const { kind, wanted, got } = fault;
  if (kind === 'over') return [`${inWords(fault)} It used ${String(got)} of ${String(wanted)}.`];
  const [then, now] = [asLines(wanted), asLines(got)];
  // The first three lines of a patch name its files and its first place.
  const values =
    then && now
      ? patchOf(then, now)
          .replace(/^(.*\n){3}/, '')
          .replaceAll(/^@@.*/gm, ' …')
      : then || now;
  return [inWords(fault), ...(values ? indented(values) : [])];
}

function findingsOf({ shown: { verdict, faults, output } }: Evaluated): string[] {
  const groups = [faults.filter((fault) => !isLack(fault)), faults.filter(isLack)];
  const didBreak = faults.some(({ kind }) => ['crashed', 'timed_out', 'silent'].includes(kind));
  return [
    ...groups.flatMap((group) => [
      ...group.slice(0, FAULTS_SHOWN).flatMap(linesOf),
      ...(group.length > FAULTS_SHOWN ? [`And ${group.length - FAULTS_SHOWN} more.`] : []),
    ]),
    ...(verdict !== 'passed' && didBreak && output.trim()
      ? ['The command printed:', ...indented(output)]
      : []),
  ];
}

const rateOf = ({ passed, failed, inconclusive }: CaseResult) =>
  `${passed} of ${passed + failed + inconclusive} passed${inconclusive > 0 ? `, ${inconclusive} inconclusive` : ''}`;

function againstBaseline(result: CaseResult, baseline?: CaseResult[]): string {
  const change = baseline && changeOf(result, baseline);
  const before = baseline?.find(({ name }) => name === result.name);
  return change
    ? `; ${before ? `${change} than the baseline’s ${rateOf(before)}` : 'not in the baseline'}`
    : '';
}

export function printCase(evaluated: Evaluated, baseline?: CaseResult[]): void {
  const { result, shown } = evaluated;
  const held = shown.held > 0 ? `; ${counted(shown.held, 'call')} would wait for a person` : '';
  print(
    `${LEADS[result.verdict].padEnd(14)}${result.name}: ${rateOf(result)}${againstBaseline(result, baseline)}${held}`,
  );
  for (const line of findingsOf(evaluated)) print(`  ${line}`);
}

export function printTotals(results: CaseResult[], baseline?: CaseResult[]): void {
  const count = (verdict: Verdict) =>
    `${results.filter((result) => result.verdict === verdict).length} ${verdict}`;
  print(
    `${counted(results.length, 'case')}: ${count('passed')}, ${count('failed')}, ${count('inconclusive')}.`,
  );
  if (!baseline) return;
  for (const change of ['better', 'worse']) {
    const names = results.filter((result) => changeOf(result, baseline) === change).map(({ name }) => name);
    print(`Got ${change} than the baseline: ${names.join(', ') || 'none'}.`);
  }
}

export function writeJunit(file: string, suiteName: string, all: Evaluated[], baseline?: CaseResult[]): void {
  const report = junit.newBuilder();
  const suite = report.testSuite().name(printable(suiteName));
  for (const evaluated of all) {
    const { result, ms } = evaluated;
    const findings = findingsOf(evaluated).map(printable);
    const summary = `${rateOf(result)}${againstBaseline(result, baseline)}`;
    const test = suite
      .testCase()
      .className('eval')
      .name(printable(result.name))
      .time(ms / 1000);
    test.standardOutput([summary, ...findings].join('\n'));
    if (result.verdict === 'failed') test.failure(findings[0]).stacktrace(findings.join('\n'));
    if (result.verdict === 'inconclusive') test.skipped();
  }
  report.writeTo(file);
}
