import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, rateOf } from '../stats';
import { type Contender, payload } from '../workload';

const STEPS_A_RUN = 20;
/** How long an agent has waited when its decision comes. */
const WAITED_MS = 20;

export interface Cell {
  runs: number;
  ms: number;
}

/** A tool that notes when it is entered, so that no contender is timed for calls that it skipped. */
function watchedTool() {
  const entered: number[] = [];
  return { entered, tool: () => payload(entered.push(performance.now())) };
}

async function runOfSteps(contender: Contender, count: number): Promise<void> {
  const { entered, tool } = watchedTool();
  await contender.steps(count, tool);
  assert.equal(entered.length, count);
}

/** It resolves to the milliseconds from the start of the decision until the tool was entered. */
async function approvedRun({ request }: Contender, waitMs = 0): Promise<number> {
  assert(request, 'This contender has no approvals.');
  const { entered, tool } = watchedTool();
  const approve = await request(tool);
  if (waitMs > 0) await sleep(waitMs);
  assert.equal(entered.length, 0);
  const decidedAt = performance.now();
  await approve();
  assert.equal(entered.length, 1);
  return (entered[0] as number) - decidedAt;
}

/** What a contender's process can be asked to measure. Opening and ending runs is part of each rate. */
export const JOBS = {
  async callsASecond(contender: Contender, { runs, ms }: Cell) {
    return STEPS_A_RUN * (await rateOf(runs, ms, () => runOfSteps(contender, STEPS_A_RUN)));
  },

  approvalsASecond: (contender: Contender, { runs, ms }: Cell) =>
    rateOf(runs, ms, () => approvedRun(contender)),

  async decisionMs(contender: Contender, { runs, ms }: Cell) {
    const times: number[] = [];
    await rateOf(runs, ms, async () => times.push(await approvedRun(contender, WAITED_MS)));
    return median(times);
  },

  async write(contender: Contender, { runs, steps }: { runs: number; steps: number }) {
    for (let run = 0; run < runs; run++) await runOfSteps(contender, steps);
    return runs * steps;
  },
};
