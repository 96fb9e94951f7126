import { it } from 'vitest';
import { expectPage, table } from '@/e2e/support/written-page';
import { ERROR_STATUS } from '@/lib/core/errors';
import { routes } from './routes/all';

const routesFor = (who) =>
  table(
    ['Route', 'Does'],
    ...routes
      .filter(({ caller }) => caller === who)
      .map(({ method, path, summary }) => [`\`${method} ${path}\``, summary]),
  );

it('docs/reference.md lists every route and code (`npx vitest run reference -u` rewrites it)', async () => {
  const codes = Object.entries(ERROR_STATUS);
  const statuses = [...new Set(codes.map(([, status]) => status))].sort();
  const text = [
    '# Reference',
    'Routes are under `/api/v1`. [The HTTP interface](http.md) explains them, and [Limits](limits.md) bounds them.',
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
  ].join('\n\n');
  await expectPage('docs/reference.md', text);
});
