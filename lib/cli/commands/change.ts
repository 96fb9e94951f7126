import { diffLines } from 'diff';
import { stringify } from 'yaml';
import { type GlobalOptions, Remote } from '@/lib/cli/remote';
import { note, print, printTable } from '@/lib/cli/terminal';
import { describeWidening } from '@/lib/domain/config/change/widenings';
import type { ChangeUnderReview } from '@/lib/services/config/changes/list-changes';
import type { Change } from '@/lib/services/config/changes/load-change';
import { printBacktest } from './backtest';
import { printForecasts } from './retention';

export const WAITS_FOR = { admin: 'a second admin', operator: 'the operator' };

const titleOf = ({ kind, name }: { kind: string; name: string }) =>
  kind === 'retention' ? kind : `${kind} ${name}`;
const pathOf = (id: string) => `/changes/${encodeURIComponent(id)}`;

export async function list(options: GlobalOptions): Promise<void> {
  const { items } = await new Remote(options).send<{ items: Change[] }>(
    'GET',
    '/changes?status=waiting&limit=500',
  );
  printTable(
    ['ID', 'BY', 'WAITS FOR', 'CHANGES'],
    items.map(({ change_id, proposed_by, waits_for, diff }) => {
      return [change_id, proposed_by, WAITS_FOR[waits_for], diff.map(titleOf).join(', ')];
    }),
  );
}

export async function show(id: string, options: GlobalOptions): Promise<void> {
  const change = await new Remote(options).send<ChangeUnderReview>('GET', pathOf(id));
  print(
    `${change.change_id}, ${change.status}, by ${change.proposed_by}${change.reason ? `: ${change.reason}` : ''}`,
  );
  for (const { kind, name, before, after } of change.diff) {
    print(titleOf({ kind, name }));
    const [was, is] = [before, after].map((entry) => (entry ? stringify(entry, { lineWidth: 0 }) : ''));
    for (const { added, removed, value } of diffLines(was ?? '', is ?? '')) {
      for (const line of value.trimEnd().split('\n')) print(`${added ? '+' : removed ? '-' : ' '} ${line}`);
    }
  }
  for (const widening of change.widenings ?? []) print(describeWidening(widening));
  for (const name of change.programs ?? []) print(`${name} starts a program on the gate’s host`);
  printForecasts(change.removes);
  if (change.backtest) printBacktest(change.backtest);
  if (change.obstacle) print(change.obstacle.message);
}

export async function confirm(id: string, options: GlobalOptions): Promise<void> {
  const { version, diff } = await new Remote(options).send<Change>('POST', `${pathOf(id)}/confirm`);
  note(`Confirmed ${id}. ${version ? `Version ${version}` : 'It'} is in force.`);
  for (const { kind, name } of diff) if (kind === 'passkey') note(`That passkey now signs votes as ${name}.`);
}

export async function reject(id: string, options: GlobalOptions): Promise<void> {
  const { status } = await new Remote(options).send<Change>('POST', `${pathOf(id)}/reject`);
  note(`${id} was ${status}.`);
}
