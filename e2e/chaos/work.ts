import type { PlannedFault } from './plan-faults';
import { startRetiring } from './retire';
import type { Rig } from './rig';
import { type Spell, strike } from './strike';

const CALLS_AT_ONCE = 24;

/**
 * Plays the calls while the faults strike, one at a time. Each fault has a stretch of the calls to itself, and falls
 * in the middle of it, so however long the last one took, it meets calls at every stage.
 */
export async function work(
  rig: Rig,
  faults: PlannedFault[],
  say: (line: string) => void,
  awaitsRetention: boolean,
): Promise<Spell[]> {
  const { calls, agent } = rig;
  const spells: Spell[] = [];
  const playing = new Set<Promise<unknown>>();
  const following: Promise<void>[] = [];
  const retiring = startRetiring(rig);
  let next = 0;

  async function beginCallsBefore(end: number) {
    for (const call of calls.slice(next, end)) {
      while (playing.size >= CALLS_AT_ONCE) await Promise.race(playing);
      // Runs go round in eights, so this gives every run calls on every node.
      const node = next + Math.floor(next / 8);
      const played = agent.play(call, node).then((seen) => {
        playing.delete(played);
        if (seen) following.push(agent.follow(call, seen, node + 1).then(() => retiring.done(call)));
      });
      playing.add(played);
      next += 1;
    }
  }

  for (const [index, fault] of faults.entries()) {
    await beginCallsBefore(fault.atCall + 1);
    say(`Fault ${index + 1} of ${faults.length}, at call ${next}: ${fault.kind}`);
    const stretchEnd = Math.floor(((index + 1) * calls.length) / faults.length);
    const [spell] = await Promise.all([strike(rig, fault), beginCallsBefore(stretchEnd)]);
    spells.push(spell);
  }
  await beginCallsBefore(calls.length);
  await Promise.all([Promise.all(playing).then(() => Promise.all(following)), retiring.stop()]);
  if (awaitsRetention) await retiring.seeOut();
  return spells;
}
