import { check } from './check';
import { gather } from './gather';
import { planCalls } from './plan-calls';
import { planFaults } from './plan-faults';
import { type RigOptions, startRig } from './rig';
import { work } from './work';

export interface ChaosOptions extends RigOptions {
  seed: number;
  calls: number;
  faults: number;
  /** Does not wait out the minutes for which the gate looks for a write that never arrived, nor for retention unless a guard is cut. */
  quick?: boolean;
  say?(line: string): void;
}

export type ChaosRun = Awaited<ReturnType<typeof runChaos>>;

export async function runChaos(options: ChaosOptions) {
  const { seed, calls, faults, store, quick = false, say = () => undefined } = options;
  const awaitsRetention = !quick || options.without !== undefined;
  const startedMs = Date.now();
  const rig = await startRig(planCalls(seed, calls, store), options);
  try {
    const spells = await work(rig, planFaults(seed, faults, calls, store), say, awaitsRetention);
    say(`Waiting for the gate to settle what it can${quick ? '' : ', which takes up to 6 minutes'}`);
    const evidence = await gather(rig, quick);
    const tookMs = Date.now() - startedMs;
    return { seed, evidence, violations: check(evidence), spells, tries: rig.agentTries, tookMs };
  } finally {
    await rig.close();
  }
}
