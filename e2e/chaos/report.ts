import { sumBy } from 'es-toolkit';
import type { RunEvent } from '@/lib/domain/run/events';
import { ON_CALL } from './approvers';
import { casesOf } from './cases';
import { CHECKS, type Violations } from './check';
import { refusalsDuring } from './refusals';
import type { ChaosRun } from './run';
import { TOOLS } from './tools';

const EXAMPLES = 5;
const OUTAGES = { kill_postgres: 'killed', freeze_postgres: 'frozen' };

function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const commonestFirst = [...counts].sort(([, a], [, b]) => b - a);
  return commonestFirst.map(([name, count]) => `${count} ${name}`).join(', ') || 'none';
}

/** What the faults did to calls on their way. A run in which they did nothing shows nothing. */
function recoveryIn({ event_type: type, payload }: RunEvent): string | never[] {
  if (type === 'call_reconciled') return `settled by ${payload.by}`;
  if (type === 'late_answer') return 'late answers';
  return type === 'call_outcome' && payload.code === 'lease_lost' ? 'leases lost' : [];
}

/** How often each feature had something to do, for the same reason. */
export function coverageOf(runs: ChaosRun[]) {
  const cases = runs.flatMap(({ evidence }) => casesOf(evidence));
  const logged = cases.flatMap(({ call, logged }) =>
    [...logged.values()].map((each) => ({ ...each, ...TOOLS[call.tool] })),
  );
  const sql = logged.filter((call) => call.sql);
  const removals = runs.flatMap(({ evidence }) => evidence.removals);
  const finished = runs.flatMap(({ evidence }) => [...evidence.finished.values()]);
  const votes = cases.flatMap((one) => one.votes);
  return {
    statuses: logged.map(({ status }) => status),
    SQL: {
      committed: sql.filter(({ status }) => status === 'succeeded').length,
      stale: sql.filter(({ status }) => status === 'stale').length,
      'settled by a lookup': sql.filter(({ reconciled }) => reconciled).length,
    },
    Grants: {
      given: logged.filter(({ gave }) => gave).length,
      revoked: logged.filter(({ gave }) => gave?.revoked).length,
      'calls freed': logged.filter(({ used }) => used).length,
    },
    Escalation: {
      'voters refused before it': votes.filter(({ refusedAtMs }) => refusedAtMs).length,
      'votes after it': votes.filter(({ by, acknowledged }) => by === ON_CALL && acknowledged).length,
    },
    Retention: {
      'runs ended': finished.length,
      held: finished.filter(({ held }) => held).length,
      emptied: removals.filter(({ type }) => type === 'content_removed').length,
      removed: removals.filter(({ type }) => type === 'runs_removed').length,
      'calls asked for again': runs.flatMap(({ evidence }) => evidence.repeats).length,
    },
  };
}

function outageLines(runs: ChaosRun[]): string[] {
  return Object.entries(OUTAGES).flatMap(([kind, state]) => {
    const each = runs.map(({ spells, tries }) =>
      refusalsDuring(
        spells.filter((spell) => spell.kind === kind),
        tries,
      ),
    );
    const waitsMs = each.flatMap((one) => one.waitsMs).sort((a, b) => a - b);
    const others = sumBy(each, (one) => one.others);
    if (waitsMs.length + others === 0) return [];
    const times = `, median ${waitsMs[waitsMs.length >> 1]} ms, worst ${waitsMs.at(-1)} ms`;
    return `PostgreSQL ${state}: ${waitsMs.length} answers of 503${waitsMs.length > 0 ? times : ''}; ${others} others`;
  });
}

/** Of runs that were made side by side. */
export function report(...runs: ChaosRun[]): string {
  const all = <Item>(of: (run: ChaosRun) => Item[]) => runs.flatMap(of);
  const [writes, spells] = [all(({ evidence }) => evidence.writes), all((run) => run.spells)];
  const events = all(({ evidence }) => [...evidence.events.values()].flat());
  const { statuses, ...features } = coverageOf(runs);
  const seconds = Math.round(Math.max(...runs.map(({ tookMs }) => tookMs)) / 1000);
  const checks = Object.entries(CHECKS).flatMap(([name, label]) => {
    const found = all(({ seed, violations }) =>
      violations[name as keyof Violations].map((problem) => `  seed ${seed}, ${problem}`),
    );
    return [`${label}: ${found.length}`, ...found.slice(0, EXAMPLES)];
  });
  return [
    `${all(({ evidence }) => evidence.calls).length} calls in ${seconds} s: ${tally(statuses)}`,
    `${spells.length} faults: ${tally(spells.map(({ kind }) => kind))}`,
    `Targets: ${writes.length} writes, ${writes.filter(({ effect }) => effect).length} effects`,
    `Clients: ${all(({ evidence }) => evidence.told).length} answers, ` +
      `${all(({ evidence }) => evidence.votes).filter(({ acknowledged }) => acknowledged).length} votes acknowledged, ` +
      `${all((run) => run.tries).filter(({ status }) => status === undefined).length} of the agent’s requests unanswered`,
    `Log: ${events.length} events; ${tally(events.flatMap(recoveryIn))}`,
    ...Object.entries(features).map(
      ([feature, counts]) =>
        `${feature}: ${Object.entries(counts)
          .map(([what, count]) => `${count} ${what}`)
          .join(', ')}`,
    ),
    ...outageLines(runs),
    '',
    ...checks,
  ].join('\n');
}
