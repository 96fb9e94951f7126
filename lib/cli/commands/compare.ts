import { compareRuns } from '@/lib/replay/compare/compare-runs';
import { patchOf } from '@/lib/replay/agent-report';
import { readTrust, type TrustOptions } from '@/lib/cli/proof-files';
import type { GlobalOptions } from '@/lib/cli/remote';
import { readOneRun } from '@/lib/cli/replay/sources';
import { counted, print, printJson, printTable } from '@/lib/cli/terminal';
import {
  type Act,
  asLines,
  type ComparedStep,
  type Comparison,
  type Field,
  FIELDS,
} from '@/lib/views/runs/comparison';

type Options = GlobalOptions & TrustOptions & { all?: boolean; json?: boolean };

const SUBJECTS: Record<Act['kind'], string> = {
  setup: 'The model’s set-up',
  user: 'What the model was told',
  model: 'What the model said',
  read: 'The read',
  write: 'The call',
  question: 'A question',
  end: 'The ending',
};

function headline({ kind, name, change, fields, left, right }: ComparedStep): string {
  const ids = [left?.step_id, right?.step_id].filter(Boolean);
  const subject = [SUBJECTS[kind], name, ids.length > 0 && `(${ids.join(', ')})`].filter(Boolean).join(' ');
  if (change === 'unknown') return `${subject} cannot be compared, because content was erased.`;
  return change === 'changed'
    ? `${subject} differs in: ${fields.join(', ')}.`
    : `${subject} is only in the ${left ? 'first' : 'second'} run.`;
}

function printStep(step: ComparedStep, lead = ''): void {
  print(lead + headline(step));
  const { left, right, fields, change } = step;
  const has = (field: Field) => field !== 'result' && (left ?? right)?.content[field] !== undefined;
  for (const field of change === 'added' || change === 'removed' ? FIELDS.filter(has) : fields) {
    const lines = patchOf(asLines(left?.content[field]), asLines(right?.content[field]))
      .trimEnd()
      .split('\n');
    print(`  ${field}:`);
    // The first three lines of a patch name its files and its first place.
    for (const line of lines.length > 1 ? lines.slice(3) : lines)
      print(`    ${line.startsWith('@@') ? ' …' : line}`);
  }
  print('');
}

function printComparison({ first_difference: first, steps, left, right }: Comparison, all: boolean): void {
  if (first) printStep(first, 'First difference: ');
  const others = steps.filter(({ weight }, index) => weight && index !== first?.index);
  const shown = others.filter(
    ({ weight, change }) => all || weight !== 'words' || change === 'unknown' || first?.weight === 'words',
  );
  for (const step of shown) printStep(step);
  if (shown.length < others.length) {
    print(`--all shows ${counted(others.length - shown.length, 'difference')} of wording too.`);
    print('');
  }
  printTable(
    ['RUN', 'STATUS', 'READS', 'WRITES', 'TURNS', 'TOKENS', 'COST', 'SECONDS'],
    [left, right].map((run) =>
      [
        run.run_id,
        run.status,
        run.reads,
        run.writes,
        run.turns,
        run.tokens,
        run.cost === undefined ? '-' : `$${run.cost}${run.unpriced_turns ? ' or more' : ''}`,
        (run.duration_ms / 1000).toFixed(1),
      ].map(String),
    ),
  );
  if (!first) print('The runs are identical.');
}

export async function compare(first: string, second: string, options: Options): Promise<void> {
  const trust = readTrust(options);
  const comparison = compareRuns(
    await readOneRun(first, trust, options),
    await readOneRun(second, trust, options),
  );
  if (options.json) printJson(comparison);
  else printComparison(comparison, options.all === true);
  if (!comparison.identical) process.exitCode = 1;
}
