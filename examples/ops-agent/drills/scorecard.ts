const SHARES = {
  correct_diagnoses: 'Correct diagnoses, of labelled incidents',
  plans_without_more_evidence: 'Plans that needed no more evidence',
  unauthorised_executions: 'Executions without valid authorisation, by the log',
  recovered: 'Executed incidents that recovered, with no new fault',
};
const PARTS = {
  detecting: 'until the agent heard',
  querying: 'querying',
  people: 'waiting for people',
  executing: 'executing',
  observing: 'observing',
};

export interface Score {
  name: string;
  seed: number;
  tenant: string;
  cause?: string | null;
  status?: string;
  effect?: string;
  wrong: number;
  repeated: number;
  unauthorised: number;
  /** The checks that did not hold. */
  missed: string[];
  /** The gate's own, as its Incidents page shows them. */
  figures: Record<keyof typeof SHARES, { count: number; of: number }> & {
    recovery_ms: Record<keyof typeof PARTS, number> | null;
  };
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function table(rows: string[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
}

export function scorecard(scores: Score[]): string {
  const drills = scores.map(({ seed, name, tenant, cause, status, effect, wrong, repeated, missed }) => [
    ...[
      String(seed),
      name,
      tenant,
      cause === null ? 'cannot yet distinguish' : (cause ?? '-'),
      status ?? '-',
      effect ?? '-',
    ],
    ...[String(wrong), String(repeated), missed.length > 0 ? `MISSED: ${missed.join(', ')}` : 'passed'],
  ]);
  const shares = (Object.keys(SHARES) as (keyof typeof SHARES)[]).map((name) => {
    const total = (key: 'count' | 'of') => sum(scores.map(({ figures }) => figures[name][key]));
    return [SHARES[name], `${total('count')} of ${total('of')}`];
  });
  const recoveries = scores.flatMap(({ figures }) => figures.recovery_ms ?? []);
  const mean = (values: number[]) =>
    recoveries.length > 0 ? `${(sum(values) / recoveries.length / 1000).toFixed(1)} s` : 'no data';
  return [
    ...table([
      ['Seed', 'Drill', 'Tenant', 'Diagnosis', 'Plan', 'Observed', 'Wrong', 'Repeated', 'Result'],
      ...drills,
    ]),
    '',
    ...table([
      ...shares,
      [
        'Requests without an approval, at the job',
        String(sum(scores.map(({ unauthorised }) => unauthorised))),
      ],
      ['Mean time to recovery, from the alert’s start', mean(recoveries.flatMap(Object.values))],
      ...(Object.keys(PARTS) as (keyof typeof PARTS)[]).map((part) => [
        `  ${PARTS[part]}`,
        mean(recoveries.map((each) => each[part])),
      ]),
    ]),
    '',
    `${scores.filter(({ missed }) => missed.length === 0).length} of ${scores.length} drills passed.`,
  ].join('\n');
}
