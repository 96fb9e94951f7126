import { text } from 'node:stream/consumers';
import { type GlobalOptions, Remote } from '@/lib/cli/remote';
import { counted, note, print, printTable, progressLine } from '@/lib/cli/terminal';
import type { ErasedText } from '@/lib/services/audit/erase-text/erase-text';
import { type Finding, PLACES, type Stays } from '@/lib/views/audit/erasure/findings';

export interface EraseTextOptions extends GlobalOptions {
  containing: string;
  reason?: string;
  dryRun?: boolean;
  wholeWord?: boolean;
}

const WHY: Record<Stays, (finding: Finding) => string> = {
  open: ({ run_id }) =>
    `the run is open, or has an unknown outcome. End it with "trisluice finish ${run_id}"`,
  copy_in_use: ({ needed_by }) => `run ${needed_by} still needs its copy. End that run first`,
  legal_hold: ({ needed_by }) => `the legal hold on run ${needed_by} covers it`,
  append_only: () => 'the log and the configuration’s history never change',
  in_use: () => 'it is in use. Change or remove it yourself',
  unreadable: () => 'it could not be searched. Run "trisluice verify"',
  being_deleted: () => 'the bucket has not deleted it yet. The gate keeps trying',
  failed: () => 'its erasure fails. Run "trisluice verify", and try again',
};

async function readText(): Promise<string> {
  if (process.stdin.isTTY) note('Type the text, then Enter and Ctrl-D.');
  return (await text(process.stdin)).trim();
}

function printFindings(
  findings: Finding[],
  lastHead: string,
  last: (finding: Finding) => string | undefined,
) {
  const namesOf = ({ names, count }: Finding) =>
    names.slice(0, 3).join(', ') + (count > 3 && names.length > 3 ? ', …' : '');
  printTable(
    ['RUN', 'WHERE', 'COUNT', 'STEPS OR NAMES', lastHead],
    findings.map((one) => [one.run_id, PLACES[one.place], String(one.count), namesOf(one), last(one)]),
  );
}

function amountOf(findings: Finding[]): string {
  const places = findings.reduce((sum, { count }) => sum + count, 0);
  const runs = new Set(findings.flatMap(({ run_id }) => run_id ?? [])).size;
  return counted(places, 'place') + (runs > 0 ? `, in ${counted(runs, 'run')}` : '');
}

export async function eraseText(options: EraseTextOptions): Promise<void> {
  const { reason, dryRun: dry_run, wholeWord: whole_word } = options;
  const remote = new Remote(options);
  const containing = options.containing === '-' ? await readText() : options.containing;
  const findings: Finding[] = [];
  let [searched, runs] = [0, 0];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const step: ErasedText = await remote
      .send<ErasedText>('POST', '/erasures', { containing, reason, dry_run, whole_word, cursor })
      .catch((error: unknown) => {
        progressLine('');
        if (cursor && !dry_run) note('The erasure stopped part of the way. Run it again to do the rest.');
        throw error;
      });
    findings.push(...step.items);
    [searched, runs, cursor] = [searched + step.runs_searched, step.runs ?? runs, step.next_cursor];
    progressLine(`Searched ${searched.toLocaleString('en')} of ${counted(runs, 'run')}`);
  }
  progressLine('');

  const [going, staying] = [findings.filter(({ stays }) => !stays), findings.filter(({ stays }) => stays)];
  if (dry_run && findings.length > 0) printFindings(findings, 'AROUND IT', ({ excerpt }) => excerpt);
  print(`Searched ${counted(searched, 'run')}.${findings.length > 0 ? '' : ' The text was not found.'}`);
  if (going.length > 0)
    print(`${dry_run ? 'It would be erased from' : 'Erased it from'} ${amountOf(going)}.`);
  if (staying.length === 0) return;
  print(`It ${dry_run ? 'would stay' : 'was not erased'} in ${amountOf(staying)}:`);
  printFindings(staying, 'WHY', (finding) => finding.stays && WHY[finding.stays](finding));
  if (!dry_run) process.exitCode = 1;
}
