import { casesOf } from './cases';
import { CHECKS, type Violations } from './check';
import { refusalsDuring } from './refusals';
import type { ChaosRun } from './run';

const EXAMPLES = 5;
const OUTAGES = { kill_postgres: 'killed', freeze_postgres: 'frozen' };

function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const commonestFirst = [...counts].sort(([, a], [, b]) => b - a);
  return commonestFirst.map(([name, count]) => `${count} ${name}`).join(', ') || 'none';
}

/** What the faults did to calls on their way. A run in which they did nothing shows nothing. */
function recoveries({ evidence }: ChaosRun): string[] {
  return [...evidence.events.values()].flat().flatMap(({ event_type: type, payload }) => {
    if (type === 'call_reconciled') return `settled by ${payload.by}`;
    if (type === 'late_answer') return 'late answers';
    return type === 'call_outcome' && payload.code === 'lease_lost' ? 'leases lost' : [];
  });
}

function outageLines({ spells, tries }: ChaosRun): string[] {
  return Object.entries(OUTAGES).flatMap(([kind, state]) => {
    const outages = spells.filter((spell) => spell.kind === kind);
    if (outages.length === 0) return [];
    const { waitsMs, others } = refusalsDuring(outages, tries);
    const times = `, median ${waitsMs[waitsMs.length >> 1]} ms, worst ${waitsMs.at(-1)} ms`;
    return `PostgreSQL ${state}: ${waitsMs.length} answers of 503${waitsMs.length > 0 ? times : ''}; ${others} others`;
  });
}

export function report(run: ChaosRun): string {
  const { evidence, violations, spells, tries, tookMs } = run;
  const { calls, writes, votes, told, events } = evidence;
  const statuses = casesOf(evidence).flatMap(({ logged }) =>
    [...logged.values()].map(({ status }) => status),
  );
  const checks = Object.entries(CHECKS).flatMap(([name, label]) => {
    const found = violations[name as keyof Violations];
    return [`${label}: ${found.length}`, ...found.slice(0, EXAMPLES).map((problem) => `  ${problem}`)];
  });
  return [
    `${calls.length} calls in ${Math.round(tookMs / 1000)} s: ${tally(statuses)}`,
    `${spells.length} faults: ${tally(spells.map(({ kind }) => kind))}`,
    `Target: ${writes.length} writes, ${writes.filter(({ effect }) => effect).length} effects`,
    `Clients: ${told.length} answers, ${votes.filter(({ acknowledged }) => acknowledged).length} votes acknowledged, ` +
      `${tries.filter(({ status }) => status === undefined).length} of the agent’s requests unanswered`,
    `Log: ${[...events.values()].flat().length} events; ${tally(recoveries(run))}`,
    ...outageLines(run),
    '',
    ...checks,
  ].join('\n');
}
