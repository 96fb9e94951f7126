import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Call, Trisluice } from 'trisluice/sdk';
import { CONFIG, PROMPT, serveCustomer } from '../refunds/agent';
import { CONSOLE_URL, GATE_URL, keyFor, list, post, TENANT } from './operator';
import { sampleApprover } from './people';

const SUITE = 'refunds';
const built = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** A run in which a person rejected too large a refund, and approved the right one. */
async function recordMistake(): Promise<string> {
  const gate = new Trisluice({ url: GATE_URL, key: await keyFor('refunds', 'refund_bot') });
  const run = await gate.openRun({ goal: 'My mug arrived in pieces.' });
  const turns = ['It is K-2291.'];
  const served = serveCustomer(run, PROMPT, async () => turns.shift() ?? null);
  async function nextRequest(): Promise<Call> {
    for (; ; await sleep(50)) {
      const held = (await list<Call>('/approvals', { status: 'pending' })).find(
        ({ run_id }) => run_id === run.run_id,
      );
      if (held) return held;
    }
  }
  const approver = await sampleApprover();
  await approver.reject(await nextRequest(), 'Only the mug is broken.');
  await approver.approve(await nextRequest());
  await Promise.all([served, approver.leave()]);
  return run.run_id;
}

/** A failed case is no error here: the first is meant to fail. */
const evaluate = (label: string, ...flags: string[]) =>
  new Promise((done) => {
    const options = ['--tenant', TENANT, '--send', '--label', label];
    const agent = [process.execPath, built('../refunds/main.js'), ...flags];
    execFile(process.execPath, [built('../../main.js'), 'eval', SUITE, ...options, '--', ...agent], done);
  });

/** On the first start, that run is saved as a test, which the agent fails until its prompt is mended. */
export function prepareRefunds() {
  async function start(): Promise<string> {
    if ((await list('/runs', { context: 'refunds' })).length === 0) {
      await post(`/suites/${SUITE}/cases`, { name: 'broken-mug', run_id: await recordMistake() });
      void evaluate('The first prompt').then(() => evaluate('The mended prompt', '--mended'));
    }
    return `A rejected refund is a test, which the agent failed until its prompt was mended: ${CONSOLE_URL}/suites/${SUITE}`;
  }
  return { config: CONFIG, start };
}
