import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import { overdueRuns } from './check-record';
import { type LoggedCall, loggedCalls, OPEN } from './logged-calls';
import type { PlannedCall } from './plan-calls';
import type { Rig } from './rig';
import { TOOLS } from './tools';

const ROUND_MS = 200;
const HOLD_ONE_IN = 7;

const REMOVE_MS = 90_000;
/** It ends last, and retention takes the oldest first. So once it has gone, every other run has been looked at. */
const LAST_RUN = 'last';

/** The gate will log no more of it. So the feed has all of it before retention can take any. */
const isAtRest = ({ status, reconciles }: LoggedCall) =>
  !OPEN.includes(status) || (status === 'unknown' && !reconciles);

/** A repeat of it would be sent at once, if the gate took it for new. */
const runsAlone = ({ tool, mcp, forbidden }: PlannedCall) =>
  TOOLS[tool].approvers === 0 && !TOOLS[tool].runByAgent && !mcp && !forbidden;

/** Ends runs so that retention can take them, holds some, and asks again for a call of each that has gone. */
export function startRetiring({ calls, agent, admin, follower, journal }: Rig) {
  const planned = groupBy(calls, ({ run }) => run);
  const toHold = new Set(
    [...planned].flatMap(([run, [first]], at) =>
      at % HOLD_ONE_IN === HOLD_ONE_IN - 1 && !first?.repeated ? run : [],
    ),
  );
  const left = new Map([...planned].map(([run, own]) => [run, own.length]));
  /** The runs that the agent is done with, and how many events each had at the last look. */
  const played = new Map<string, number>();
  let [ended, repeated, isOver] = [0, 0, false];

  function hasComeToRest(run: string): boolean {
    const events = follower.events.get(run) ?? [];
    if (events.length === played.get(run)) return false;
    played.set(run, events.length);
    return [...loggedCalls(events).values()].every(isAtRest);
  }

  async function finish(run: string) {
    const node = ended++;
    const held = toHold.has(run);
    played.delete(run);
    if (held)
      await admin.post(`/runs/${run}/legal-hold`, { reason: 'A dispute.' }, { node, expected: [409] });
    journal.finished.set(run, { held, sentAtMs: Date.now() });
    await agent.finish(run, node + 1);
  }

  async function round() {
    const runs = [...played.keys()];
    await follower.catchUp();
    const again = follower.removals
      .slice(repeated)
      .flatMap(({ run }) => planned.get(run)?.find(runsAlone) ?? []);
    repeated = follower.removals.length;
    await Promise.all([
      ...runs.filter(hasComeToRest).map(finish),
      ...again.map((call, at) => agent.repeat(call, at)),
    ]);
    await sleep(ROUND_MS);
  }

  async function retireTheRest() {
    await round();
    played.clear();
    await agent.open(LAST_RUN, 0);
    await finish(LAST_RUN);
    const { events, removals } = follower;
    const overdue = () => overdueRuns({ ...journal, events, removals });
    for (const until = Date.now() + REMOVE_MS; overdue().length > 0 && Date.now() < until;) await round();
    journal.overdue = overdue();
  }

  async function retire() {
    while (!isOver) await round();
  }
  const note = (error: unknown) => void journal.surprises.push(`retention: ${messageOf(error)}`);
  const retiring = retire().catch(note);

  return {
    /** The agent has no more to do with this call. */
    done({ run }: PlannedCall): void {
      left.set(run, (left.get(run) ?? 0) - 1);
      if (left.get(run) === 0) played.set(run, 0);
    },
    stop(): Promise<void> {
      isOver = true;
      return retiring;
    },
    /** Ends the runs that are left, and resolves once retention has removed what it may, or has had time enough. */
    seeOut: () => retireTheRest().catch(note),
  };
}
