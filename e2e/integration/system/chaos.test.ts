import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '@/lib/settings/package-path';
import { findPostgres } from '../../chaos/cluster';
import { GUARDS, sourceWithout } from '../../chaos/guards';
import { planCalls } from '../../chaos/plan-calls';
import { planFaults } from '../../chaos/plan-faults';
import { coverageOf, report } from '../../chaos/report';
import { runChaos } from '../../chaos/run';
import { needing } from '../../support/programs';

const SHORT = { seed: 1, quick: true };
const TIMEOUT_MS = 300_000;

test('a seed fixes the calls and the faults', () => {
  const plan = (seed) => [planCalls(seed, 200, 'postgres'), planFaults(seed, 20, 200, 'postgres')];
  expect(plan(7)).toEqual(plan(7));
  for (const part of [0, 1]) expect(plan(8)[part]).not.toEqual(plan(7)[part]);
});

test.each(Object.entries(GUARDS))('the guard "%s" can be cut from the source', (guard, { file }) => {
  const source = readFileSync(packagePath(file), 'utf8');
  expect(sourceWithout(guard, source)).not.toBe(source);
  expect(() => sourceWithout(guard, '')).toThrow(`is not in ${file}`);
});

describe.concurrent('a short chaos run', () => {
  const breaksNoPromise =
    (size) =>
    async ({ expect }) => {
      const run = await runChaos({ ...SHORT, ...size });
      // No sender can rule out being paused between its last look at the clock and its write.
      const { late: _, ...promised } = run.violations;
      expect(Object.values(promised).flat(), report(run)).toEqual([]);
      expect(run.spells).toHaveLength(size.faults);
      expect(run.evidence.writes.filter(({ effect }) => effect).length).toBeGreaterThan(size.calls / 4);
      expect(coverageOf([run]).Grants['calls freed'], report(run)).toBeGreaterThan(0);
    };
  needing(test, 'PostgreSQL')(
    'breaks no promise on PostgreSQL',
    { timeout: TIMEOUT_MS },
    breaksNoPromise({ store: 'postgres', calls: 100, faults: 5 }),
  );
  test(
    'breaks no promise on the embedded store',
    { timeout: TIMEOUT_MS },
    breaksNoPromise({ store: 'embedded', calls: 45, faults: 1 }),
  );

  // Every plan opens with these calls, and they need no fault to show what is missing.
  test('fails when guards are taken out of the gate', { timeout: TIMEOUT_MS }, async ({ expect }) => {
    const store = findPostgres() ? 'postgres' : 'embedded';
    const without = Object.keys(GUARDS).filter((guard) => !['commit', 'feed'].includes(guard));
    const run = await runChaos({
      ...SHORT,
      store,
      nodes: 1,
      calls: store === 'postgres' ? 39 : 33,
      faults: 0,
      without,
      timeoutMs: 30_000,
    });
    const { repeated, unauthorised, untrue, removed } = run.violations;
    const planned = (problem) => run.evidence.calls.find(({ key }) => problem.startsWith(`${key}:`));
    for (const call of [{ mcp: true }, { tool: 'findable', lookupFails: true }, { repeated: true }])
      expect(repeated.map(planned), report(run)).toContainEqual(expect.objectContaining(call));
    const found = [...unauthorised, ...untrue, ...removed].join('\n');
    // In the embedded plan, the unknown call is the one that is asked for again, which then settles it.
    const onPostgres = [
      'it had a call that was unknown',
      'its row had changed',
      'the log says failed, and it took effect',
    ];
    for (const problem of [
      'k12: 1 of 2 people had approved',
      'its grant was for at most',
      'its grant had run out',
      'its grant had been revoked',
      'before it had escalated',
      'it was under a legal hold',
      ...(store === 'postgres' ? onPostgres : []),
    ])
      expect(found).toContain(problem);
  });
});
