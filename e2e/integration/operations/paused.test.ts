import { setImmediate as nextTurn } from 'node:timers/promises';
import { pino } from 'pino';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createExecutors } from '@/lib/executors/executors';
import { startUpstream } from '../../support/mcp-upstream';
import { needing } from '../../support/programs';
import { useSqlDesk } from '../../support/sql-desk';
import { jobOf } from '../../support/target-job';

const timeout_seconds = 60;
const NOT_SENT = { status: 'failed', code: 'target_unreachable' };

const executors = createExecutors(pino({ level: 'silent' }));
afterAll(() => executors.close());
afterEach(() => void vi.restoreAllMocks());

/** As a process finds things when it is let go on: the tool's time has passed, and no timer has run yet. */
function pause() {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + timeout_seconds * 1000);
}

test('a command is not started after a pause while its credentials were fetched', async () => {
  const running = executors.execute(
    jobOf({ executor: { kind: 'command', command: ['true'], timeout_seconds } }),
  );
  pause();
  expect(await running).toMatchObject(NOT_SENT);
});

test('an MCP call is not sent after a pause while its server was greeted', async () => {
  const upstream = await startUpstream();
  onTestFinished(() => upstream.close());
  const executor = { kind: 'mcp', server: 'up', name: 'ship', timeout_seconds };
  const running = executors.execute(jobOf({ executor }, {}, [{ name: 'up', url: upstream.url }]));
  await nextTurn();
  pause();
  expect([await running, upstream.effects]).toMatchObject([NOT_SENT, []]);
});

needing(describe, 'a PostgreSQL server')('a SQL write', () => {
  const desks = useSqlDesk();

  test('is not committed after a pause while its receipt was logged', async () => {
    const { node, call, approve, one } = await desks.open({ executor: { timeout_seconds } });
    const append = node.gate.log.append.bind(node.gate.log);
    vi.spyOn(node.gate.log, 'append').mockImplementation((given) => {
      if (given.events.some(({ body }) => body.includes('"receipt_kept"'))) pause();
      return append(given);
    });
    const ended = await approve(await call('DELETE FROM holds WHERE id < 3'));
    expect(ended).toMatchObject({ status: 'failed', code: 'not_applied' });
    expect(await one('SELECT count(*) FROM holds')).toBe('12');
  });
});
