import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { ERROR_STATUS } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { packagePath } from '@/lib/settings/package-path';
import { routes } from './routes/all';

const LIMIT_NAMES: Record<keyof typeof LIMITS, string> = {
  bodyBytes: 'Bytes in a request',
  nestingDepth: 'Levels of nesting in JSON',
  configBytes: 'Bytes in a configuration file',
  resultBytes: 'Bytes of a result. A longer one is stored cut, and the record says so',
  textChars: 'Characters in a goal, reason, question or answer',
  envChars: 'Characters in a run’s `env`',
  evidenceSteps: 'Steps named as evidence',
  openStepsPerRun: 'Open steps in a run',
  childRuns: 'Runs that descend from one',
  forkSteps: 'Steps that a fork shares',
  forkBytes: 'Bytes that a fork shares',
  observeSeconds: 'Seconds that a call is observed',
  observedReads: 'Reads that an observation samples',
  observationSamples: 'Samples on each side of a call',
  incidentItems: 'An incident’s records of evidence, and its writes',
  waitSeconds: 'Seconds of `wait`',
  pageItems: 'Items in a page of a list',
};

const table = (...rows) =>
  rows
    .toSpliced(
      1,
      0,
      rows[0].map(() => '-'),
    )
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
const routesFor = (who) =>
  table(
    ['Route', 'Does'],
    ...routes
      .filter(({ caller }) => caller === who)
      .map(({ method, path, summary }) => [`\`${method} ${path}\``, summary]),
  );

it('docs/reference.md lists every route, code and limit (`npx vitest run reference -u` rewrites it)', async () => {
  const codes = Object.entries(ERROR_STATUS);
  const statuses = [...new Set(codes.map(([, status]) => status))].sort();
  const text = [
    '# Reference',
    'Routes are under `/api/v1`. [The HTTP interface](http.md) explains them.',
    '## With an agent’s key',
    routesFor('agent'),
    '## With a person’s or the operator’s token',
    routesFor('staff'),
    '## Error codes',
    table(
      ['Status', 'Codes'],
      ...statuses.map((status) => [
        status,
        codes.flatMap(([code, own]) => (own === status ? `\`${code}\`` : [])).join(', '),
      ]),
    ),
    '## Limits',
    table(
      ['Of', 'At most'],
      ...Object.entries(LIMITS).map(([name, most]) => [LIMIT_NAMES[name], most.toLocaleString('en')]),
    ),
  ].join('\n\n');
  const filepath = packagePath('docs/reference.md');
  expect(Object.keys(LIMIT_NAMES)).toEqual(Object.keys(LIMITS));
  await expect(await format(text, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(
    filepath,
  );
});
