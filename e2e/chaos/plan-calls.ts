import { seeded } from './random';
import { MAX_AMOUNT, type Tool } from './tools';

/** What the target does with a write. `_before` and `_after` say whether the effect comes first. */
export type Mishap = 'drop_before' | 'drop_after' | 'fail_before' | 'fail_after' | 'refuse' | 'delay';
export type VoteKind = 'approve' | 'reject' | 'edit';

export interface Script {
  tool: Tool;
  /** Each is another person's. */
  votes?: VoteKind[];
  /** The votes are cast at the same moment, on different nodes. */
  contested?: true;
  /** The agent sends the call to every node at once. */
  twice?: true;
  mcp?: true;
  /** Its amount breaks the tool's constraint. */
  forbidden?: true;
}

export interface PlannedCall extends Script {
  /** The business key, by which the target counts effects. Over HTTP it is the step's id too. */
  key: string;
  run: string;
  amount: number;
  /** One for each request of this key, from the first. */
  mishaps: Mishap[];
  /** The first lookup gets an error. */
  lookupFails?: boolean;
}

const SCRIPTS = {
  plain: { tool: 'plain' },
  keyed: { tool: 'keyed' },
  findable: { tool: 'findable' },
  raced: { tool: 'plain', twice: true },
  merged: { tool: 'plain', twice: true, mcp: true },
  forbidden: { tool: 'plain', forbidden: true },
  approved: { tool: 'held', votes: ['approve'] },
  rechecked: { tool: 'rechecked', votes: ['approve'] },
  rejected: { tool: 'held', votes: ['reject'] },
  edited: { tool: 'held', votes: ['edit'] },
  contested: { tool: 'held', votes: ['approve', 'reject'], contested: true },
  seconded: { tool: 'critical', votes: ['approve', 'approve'] },
  vetoed: { tool: 'critical', votes: ['approve', 'reject'] },
  claimed: { tool: 'local', twice: true },
  claimedEdited: { tool: 'local_held', votes: ['edit'] },
} satisfies Record<string, Script>;
type ScriptName = keyof typeof SCRIPTS;

const MIX: Record<ScriptName, number> = {
  plain: 16,
  keyed: 14,
  findable: 12,
  raced: 8,
  merged: 10,
  forbidden: 2,
  approved: 7,
  rechecked: 5,
  rejected: 3,
  edited: 4,
  contested: 3,
  seconded: 3,
  vetoed: 2,
  claimed: 8,
  claimedEdited: 3,
};
const MISHAPS = { drop_before: 1, drop_after: 2, fail_before: 1, fail_after: 1, refuse: 1, delay: 1 };
const MISHAP_RATE = 0.08;

/** Whatever the seed, a run opens with each script, and with a lost answer for each way of settling one. */
const OPENING: (Script & Partial<PlannedCall>)[] = [
  ...Object.values(SCRIPTS),
  { tool: 'plain', mishaps: ['drop_after'] },
  { tool: 'keyed', mishaps: ['drop_after'] },
  { tool: 'findable', mishaps: ['drop_after'], lookupFails: true },
];

export const editedAmount = ({ amount }: PlannedCall) => amount - 1;

export function planCalls(seed: number, count: number): PlannedCall[] {
  const random = seeded(seed, 'calls');
  function drawn() {
    const mishaps: Mishap[] = [];
    while (random.chance(mishaps.length === 0 ? MISHAP_RATE : 0.3)) mishaps.push(random.weighted(MISHAPS));
    return { ...SCRIPTS[random.weighted(MIX)], mishaps, lookupFails: random.chance(0.3) };
  }
  return Array.from({ length: count }, (_, index) => {
    const script: Script & Partial<PlannedCall> = OPENING[index] ?? drawn();
    return {
      key: `k${index}`,
      // Calls that are under way together share a few runs, so nodes compete for their heads. Identical MCP
      // writes are one call only while no other write comes between them, so each has a run to itself.
      run: script.mcp ? `mcp-${index}` : `run-${Math.floor(index / 200)}-${index % 8}`,
      amount: random.between(2, MAX_AMOUNT) + (script.forbidden ? MAX_AMOUNT : 0),
      mishaps: [],
      ...script,
    };
  });
}
