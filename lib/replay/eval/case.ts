import { stringify } from 'yaml';
import { pathName } from '@/lib/core/values';
import { Checks } from '@/lib/core/wire-suites';
import { expressionAt } from '@/lib/domain/config/check-expression';
import { parseShape } from '@/lib/domain/config/parse-shape';
import { didYouMean, invalidConfig, type Path, type Problem, problemAt } from '@/lib/domain/config/problems';
import { readDocument } from '@/lib/domain/config/read-document';
import { CEL_VARIABLES } from '@/lib/domain/policy/cel';
import { RecordedSteps } from '@/lib/replay/recorded-steps';
import type { Recording } from '@/lib/replay/recording';
import { type RecordedCall, recordedCalls } from './recorded-calls';

/** A run with those that it started, and what is expected of an agent that is put in its place. */
export class Case {
  readonly root: RecordedSteps;
  readonly runs: RecordedSteps[];
  readonly calls: RecordedCall[];

  constructor(
    [root, ...descendants]: [Recording, ...Recording[]],
    readonly checks: Checks = {},
  ) {
    this.root = new RecordedSteps(root);
    this.runs = [this.root, ...descendants.map((recording) => new RecordedSteps(recording))];
    this.calls = this.isErased ? [] : this.runs.flatMap((run) => recordedCalls(run, checks));
  }

  /** Why no agent can be held to it, if there is a reason. */
  get obstacle(): 'erased' | 'conversation' | undefined {
    return this.isErased ? 'erased' : this.root.run.conversation ? 'conversation' : undefined;
  }

  get isErased(): boolean {
    const digestsOf = ({ run }: RecordedSteps) => [run.brief_digest].filter((digest) => digest !== undefined);
    return this.runs.some(
      (run) =>
        digestsOf(run).some((digest) => run.text(digest) === undefined) ||
        [...run.own.values()].some((step) => run.erasedOf(step)),
    );
  }

  /** A misspelt name would make a check that cannot fail. `registered` are the tools that there are now. */
  problems(registered: Iterable<string>): Problem[] {
    const { steps = {}, must_call = [], never_call = [], checks = [] } = this.checks;
    const tools = [...new Set([...registered, ...this.calls.map(({ tool }) => tool)])];
    const ofCall = (path: Path, tool: string, key: string, source?: string) => [
      ...problemAt(
        [...path, 'tool'],
        !tools.includes(tool) && `there is no tool "${tool}"${didYouMean(tool, tools)}`,
      ),
      ...expressionAt([...path, key], source, CEL_VARIABLES.caseCall),
    ];
    const isUnknown = (id: string) => !this.isErased && !this.calls.some(({ step_id }) => step_id === id);
    return [
      ...Object.keys(steps).flatMap((id) =>
        problemAt(['steps', id], isUnknown(id) && 'the run has no such call'),
      ),
      ...must_call.flatMap(({ tool, when }, at) => ofCall(['must_call', at], tool, 'when', when)),
      ...never_call.flatMap(({ tool, when }, at) => ofCall(['never_call', at], tool, 'when', when)),
      ...checks.flatMap(({ tool, that }, at) =>
        tool === undefined
          ? expressionAt(['checks', at, 'that'], that, CEL_VARIABLES.caseEnding)
          : ofCall(['checks', at], tool, 'that', that),
      ),
    ];
  }
}

/** `refuse` words problems that are found later as this file's, with their lines. */
export function readCaseFile(text: string, fileName: string) {
  const { value, lineOf } = readDocument(text, fileName);
  const refuse = (problems: Problem[]) =>
    invalidConfig(
      fileName,
      problems.map(({ path, message }) => ({
        line: lineOf(path),
        message: `${pathName(path) || 'the case'}: ${message}`,
      })),
    );
  const { data, problems } = parseShape(Checks, value ?? {});
  if (!data) throw refuse(problems);
  return { checks: data, refuse };
}

/** A case's files by their names: the bundles of its runs, the root's first, and its checks. */
export function caseFiles(name: string, checks: Checks, bundles: object[]): [name: string, text: string][] {
  const added = Object.keys(checks).length > 0 ? stringify(checks, { lineWidth: 0 }) : '';
  return [
    [
      `${name}.case.yaml`,
      `# What is expected, besides what people decided in ${name}.bundle.json.\n${added}`,
    ],
    ...bundles.map((bundle, at): [string, string] => [
      `${name}${at > 0 ? `.${at}` : ''}.bundle.json`,
      `${JSON.stringify(bundle, null, 1)}\n`,
    ]),
  ];
}
