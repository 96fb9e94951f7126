import { type GlobalOptions, Remote } from '@/lib/cli/remote';
import { counted, note, print, printTable } from '@/lib/cli/terminal';
import type { List } from '@/lib/core/wire';
import type { Keep } from '@/lib/log/removal/old-runs';
import type { Forecast } from '@/lib/runtime/erasure/forecast';
import type { RetentionStanding } from '@/lib/services/audit/retention/get-retention';
import type { LegalHold } from '@/lib/views/runs/types';

const KEPT_FOR: Record<Keep, string> = {
  legal_hold: 'a legal hold',
  test_case: 'a saved test case',
  damaged: 'a failed check of the log',
  unsettled: 'an outcome or a task that is not settled',
  grant: 'a standing grant',
  counted: 'a limit that still counts a call',
  autonomy: 'a rejection that still counts against the agent',
  family: 'a related run that is still open',
  rollback: 'the run whose write it rolled back',
};

export function printForecasts(forecasts: Forecast[] = []): void {
  for (const { what, days, before, runs, kept, at_most } of forecasts) {
    const count = `${at_most ? 'up to ' : ''}${counted(runs, 'run')}`;
    const going = what === 'runs' ? count : `the content of ${count}`;
    print(`Due to go after ${days} day${days === 1 ? '' : 's'}: ${going}, quiet since ${before}.`);
    for (const [keep, staying] of Object.entries(kept))
      print(`  Kept for ${KEPT_FOR[keep as Keep]}: ${counted(staying, 'run')}.`);
  }
}

export async function show(options: GlobalOptions): Promise<void> {
  const { due, next_sweep_at, problem } = await new Remote(options).send<RetentionStanding>(
    'GET',
    '/retention',
  );
  if (due.length === 0) return print('The configuration sets no retention, so everything is kept.');
  printForecasts(due);
  if (next_sweep_at) print(`The next sweep is due at ${next_sweep_at}.`);
  if (problem) throw new Error(`The last sweep failed: ${problem}`);
}

type Reasoned = GlobalOptions & { reason: string };
const holdOf = (run: string) => `/runs/${encodeURIComponent(run)}/legal-hold`;

export async function place(run: string, options: Reasoned): Promise<void> {
  await new Remote(options).send('POST', holdOf(run), { reason: options.reason });
  note(`Run ${run} is under a legal hold. Nothing of it is removed or erased until that is lifted.`);
}

export async function lift(run: string, options: Reasoned): Promise<void> {
  await new Remote(options).send('POST', `${holdOf(run)}/lift`, { reason: options.reason });
  note(`Lifted the legal hold on run ${run}. Retention applies to it again.`);
}

export async function list(options: GlobalOptions): Promise<void> {
  const [remote, holds] = [new Remote(options), [] as LegalHold[]];
  for (let after: string | null = ''; after !== null;) {
    const page: List<LegalHold> = await remote.send('GET', `/legal-holds?limit=500${after}`);
    holds.push(...page.items);
    after = page.next_cursor && `&cursor=${encodeURIComponent(page.next_cursor)}`;
  }
  printTable(
    ['RUN', 'SINCE', 'BY', 'REASON'],
    holds.map(({ run_id, placed_at, actor, reason }) => [run_id, placed_at, actor, reason]),
  );
}
