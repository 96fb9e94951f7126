import type { Append } from './append';
import type { Rows } from './project';
import { sumTallies } from './tallies';

/**
 * Whether one statement can make both. It writes no row twice, and its guards see the tables as they were before it,
 * so `first` must change nothing that the guards of `next` look at.
 */
export function canJoin(first: Append, next: Append): boolean {
  const wanted = new Set([...next.rows.steps.map(({ step_id }) => step_id), ...next.guards.absent_steps]);
  return (
    first.to.head === next.from.head &&
    first.salt === next.salt &&
    first.guards.authority_version === next.guards.authority_version &&
    (first.rows.runs.length === 0 || next.rows.runs.length === 0) &&
    !first.rows.steps.some(({ step_id, status }) => wanted.has(step_id) || status === 'unknown')
  );
}

/** Two appends of one run as one, which is made only if the guards of both hold. */
export function joinAppends(first: Append, next: Append): Append {
  const rows = { ...first.rows };
  const add = <Name extends keyof Rows>(name: Name) =>
    void (rows[name] = [...rows[name], ...next.rows[name]] as Rows[Name]);
  for (const name of Object.keys(rows) as (keyof Rows)[]) if (next.rows[name].length > 0) add(name);
  rows.tallies = sumTallies(rows.tallies);
  return {
    ...next,
    from: first.from,
    events: [...first.events, ...next.events],
    rows,
    claims: [...first.claims, ...next.claims],
    guards: {
      authority_version: next.guards.authority_version,
      not_after: [first.guards.not_after, next.guards.not_after].sort()[0],
      absent_steps: [...first.guards.absent_steps, ...next.guards.absent_steps],
      no_twins: [...first.guards.no_twins, ...next.guards.no_twins],
    },
  };
}
