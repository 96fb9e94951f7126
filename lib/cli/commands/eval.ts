import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Semaphore } from 'es-toolkit';
import { parseInput } from '@/lib/core/parse-input';
import { parseJson } from '@/lib/core/parse-json';
import { Report, suiteName } from '@/lib/core/wire-suites';
import { loadParsers } from '@/lib/domain/effects/parse-call';
import type { Policy } from '@/lib/domain/policy/compile';
import { isParsed } from '@/lib/domain/policy/understand';
import { caseFiles } from '@/lib/replay/eval/case';
import { resultOf } from '@/lib/replay/eval/report';
import type { SuiteItem } from '@/lib/services/runs/suites/cases';
import { type NamedCase, readSuite, suitePath } from '@/lib/cli/eval/cases';
import { LiveModel } from '@/lib/cli/eval/live-model';
import { readJudge } from '@/lib/cli/eval/policy';
import { type Evaluated, printCase, printTotals, writeJunit } from '@/lib/cli/eval/present';
import { type Ran, runAttempt } from '@/lib/cli/eval/run-attempt';
import { sendReport } from '@/lib/cli/eval/send';
import { fromFile, readTrust, type TrustOptions } from '@/lib/cli/proof-files';
import { type GlobalOptions, Remote } from '@/lib/cli/remote';
import { steeringOf } from '@/lib/cli/replay/steer-client';
import { counted, note, print, progressLine } from '@/lib/cli/terminal';
import { fetchBundle } from './proof';

interface Options extends GlobalOptions, TrustOptions {
  repeat: number;
  parallel: number;
  passRate: number;
  timeout: number;
  config?: string;
  baseline?: string;
  report?: string;
  junit?: string;
  send?: string | true;
  label?: string;
}

type Judged = NamedCase & { policy: Policy };

/** Each case is printed as it ends. */
async function runCases(
  cases: Judged[],
  command: string[],
  options: Options,
  onCase: (evaluated: Evaluated) => void,
) {
  const { repeat, parallel, passRate, timeout } = options;
  const agent = { command, timeoutSeconds: timeout, model: new LiveModel() };
  const slots = new Semaphore(parallel);
  let ended = 0;
  const showProgress = () => progressLine(`${ended} of ${counted(cases.length * repeat, 'attempt')}`);

  async function evaluate({ name, tested, policy }: Judged): Promise<Evaluated> {
    const attempt = async () => {
      await slots.acquire();
      // A command that cannot be started keeps its slot, so that no more are tried.
      const ran = await runAttempt(agent, tested, policy);
      slots.release();
      ended += 1;
      showProgress();
      return ran.verdict === 'passed' ? { ...ran, side: undefined } : ran;
    };
    const attempts = await Promise.all(Array.from({ length: repeat }, attempt));
    const counts = resultOf(
      attempts.map(({ verdict }) => verdict),
      passRate,
    );
    const shown = attempts.find(({ verdict }) => verdict === counts.verdict) ?? (attempts[0] as Ran);
    const fault = counts.verdict === 'passed' ? undefined : shown.faults[0]?.kind;
    const result = { name, run_id: tested.root.run.run_id, ...counts, fault };
    const evaluated = { result, shown, ms: attempts.reduce((sum, { ms }) => sum + ms, 0) };
    progressLine('');
    onCase(evaluated);
    showProgress();
    return evaluated;
  }

  try {
    showProgress();
    return await Promise.all(cases.map(evaluate));
  } finally {
    progressLine('');
    await agent.model.close();
  }
}

function writePrivately(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o600 });
}

function destinationOf(options: Options, own: string) {
  const name = options.send === true ? own : options.send;
  if (name === undefined) return undefined;
  if (suiteName.safeParse(name).success) return { remote: new Remote(options), name };
  throw new Error(
    `"${name}" cannot name a suite. Give --send a name of lower-case letters, digits, "-" and "_".`,
  );
}

export async function evaluateSuite(named: string, command: string[], options: Options): Promise<void> {
  if (steeringOf(command[0]))
    throw new Error(
      'A coding agent runs its own tools, so they cannot be answered from the record. Use "Ask again" on the suite’s page.',
    );
  const baseline =
    options.baseline === undefined
      ? undefined
      : fromFile(options.baseline, (text) => parseInput(Report, parseJson(text))).cases;
  const suite = await readSuite(named, readTrust(options), options);
  const destination = destinationOf(options, suite.name);
  const judge = await readJudge(
    suite.cases.map(({ tested }) => tested),
    options,
  );
  const cases = suite.cases.map((each): Judged => {
    const policy = judge.policyFor(each.tested);
    const problems = each.tested.problems(policy.tools.keys());
    if (problems.length > 0) throw each.refuse(problems);
    return { ...each, policy };
  });
  if (cases.some(({ policy }) => policy.config.tools.some(isParsed))) await loadParsers();
  note(`Calls are judged by ${judge.source}.`);

  const all = await runCases(cases, command, options, (evaluated) => printCase(evaluated, baseline));
  const report = { label: options.label, cases: all.map(({ result }) => result) };
  printTotals(report.cases, baseline);
  if (options.report) writePrivately(options.report, `${JSON.stringify(report, null, 2)}\n`);
  if (options.junit) writeJunit(options.junit, suite.name, all, baseline);
  if (destination)
    print(`The report is at ${await sendReport(destination.remote, destination.name, report, all)}`);
  const verdicts = report.cases.map(({ verdict }) => verdict);
  process.exitCode = verdicts.includes('failed') ? 1 : verdicts.includes('inconclusive') ? 2 : 0;
}

export async function downloadSuite(
  name: string,
  options: GlobalOptions & { output?: string },
): Promise<void> {
  const { cases } = await new Remote(options).send<SuiteItem>('GET', suitePath(name));
  const folder = options.output ?? name;
  for (const { name, run_id, descendants, checks = {} } of cases) {
    const bundles = [];
    for (const run of [run_id, ...descendants]) bundles.push(await fetchBundle(run, options));
    for (const [file, text] of caseFiles(suiteName.parse(name), checks, bundles))
      writePrivately(join(folder, file), text);
  }
  print(`Wrote ${counted(cases.length, 'case')} to ${folder}.`);
}
