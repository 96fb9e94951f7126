import type { Store } from './plan-faults';
import { seeded } from './random';
import { MAX_AMOUNT, type Tool, TOOLS } from './tools';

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
  /** Its row is changed between the preview and the vote. */
  moved?: true;
  /** The first vote is that of someone who has a say only once the request has escalated. */
  onCall?: true;
  /** Its vote asks for a grant, and calls like it follow. */
  grants?: true;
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
  /** It waits until the call with the key `of` has been decided, and then for the end of that call's grant. */
  like?: { of: string; after?: 'revocation' | 'expiry' };
  /** It has a run to itself, which is never held, so it is sure to be asked for again after its removal. */
  repeated?: true;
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
  inserted: { tool: 'inserting', votes: ['approve'], twice: true },
  insertEdited: { tool: 'inserting', votes: ['edit'] },
  updated: { tool: 'updating', votes: ['approve'] },
  overtaken: { tool: 'updating', votes: ['approve'], moved: true },
  escalated: { tool: 'escalating', votes: ['approve'], onCall: true },
  escalatedContested: { tool: 'escalating', votes: ['approve', 'reject'], onCall: true, contested: true },
  grantedForRun: { tool: 'for_a_run', votes: ['approve'], grants: true },
  grantedForWhile: { tool: 'for_a_while', votes: ['approve'], grants: true },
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
  inserted: 4,
  insertEdited: 1,
  updated: 3,
  overtaken: 1,
  escalated: 2,
  escalatedContested: 1,
  grantedForRun: 1,
  grantedForWhile: 1,
};
const MISHAPS = { drop_before: 1, drop_after: 2, fail_before: 1, fail_after: 1, refuse: 1, delay: 1 };
const MISHAP_RATE = 0.08;

type Sketch = Script & Partial<PlannedCall>;

/** Whatever the seed, a run opens with each script, and with a lost answer for each way of settling one. */
const OPENING: Sketch[] = [
  ...Object.values(SCRIPTS),
  { tool: 'plain', mishaps: ['drop_after'] },
  { tool: 'keyed', mishaps: ['drop_after'] },
  { tool: 'findable', mishaps: ['drop_after'], lookupFails: true },
  { ...SCRIPTS.inserted, mishaps: ['drop_after'] },
  { ...SCRIPTS.updated, mishaps: ['drop_before'] },
  { tool: 'plain', repeated: true },
];

export const editedAmount = ({ amount }: PlannedCall) => amount - 1;

/** The calls that follow a grant: three that it covers, one that is too large, and one that is too late. Any that waits is rejected. */
function likesOf({ key, run, tool, amount }: PlannedCall): Sketch[] {
  const covered = { tool, run, amount, votes: ['reject' as const], like: { of: key } };
  const after = 'run' in (TOOLS[tool].grant ?? {}) ? 'revocation' : 'expiry';
  return [
    covered,
    { ...covered, twice: true },
    // It comes early, and may be freed while it waits.
    { ...covered, like: undefined },
    { ...covered, amount: amount + 1 },
    { ...covered, like: { of: key, after } },
  ];
}

/** The embedded store's runs need no PostgreSQL, and so have no `sql` calls. */
export function planCalls(seed: number, count: number, store: Store): PlannedCall[] {
  const random = seeded(seed, 'calls');
  function drawMishaps() {
    const mishaps: Mishap[] = [];
    while (random.chance(mishaps.length === 0 ? MISHAP_RATE : 0.3)) mishaps.push(random.weighted(MISHAPS));
    return mishaps;
  }
  const calls: PlannedCall[] = [];
  function add(sketch: Sketch): PlannedCall {
    const index = calls.length;
    // Calls that are under way together share a few runs, so nodes compete for their heads. Identical MCP
    // writes are one call only while no other write comes between them, so each has a run to itself.
    const isAlone = sketch.mcp ?? sketch.grants ?? sketch.repeated;
    const call = {
      key: `k${index}`,
      run: isAlone ? `own-${index}` : `run-${Math.floor(index / 200)}-${index % 8}`,
      amount: random.between(2, MAX_AMOUNT) + (sketch.forbidden ? MAX_AMOUNT : 0),
      mishaps: [],
      ...sketch,
    };
    calls.push(call);
    return call;
  }

  for (let turn = 0; calls.length < count; turn++) {
    const opening = OPENING[turn];
    const sketch: Sketch = opening ?? {
      ...SCRIPTS[random.weighted(MIX)],
      mishaps: drawMishaps(),
      lookupFails: random.chance(0.3),
    };
    const fits = !sketch.grants || calls.length + 1 + likesOf(sketch as PlannedCall).length <= count;
    if (!fits || (TOOLS[sketch.tool].sql && store === 'embedded')) continue;
    const call = add(sketch);
    if (call.grants)
      for (const like of likesOf(call)) add({ ...like, mishaps: opening ? [] : drawMishaps() });
  }
  return calls;
}
