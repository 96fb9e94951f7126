import { isDeepStrictEqual } from 'node:util';
import { type Case, casesOf } from './cases';
import { wronglyRemoved } from './check-record';
import { beyondGrant, earlyVotes, giversAmong, lostEscalation, lostGrants, sharedUses } from './check-rights';
import type { Evidence, Write } from './evidence';
import { OPEN } from './logged-calls';
import { TOOLS } from './tools';

export const CHECKS = {
  repeated: 'Repeated effects',
  unauthorised: 'Writes without authorisation',
  late: 'Writes sent after their lease',
  lost: 'Acknowledged answers and decisions lost',
  untrue: 'Outcomes that the target contradicts',
  stuck: 'Stuck calls and runs',
  removed: 'Records removed that had to stay',
  feed: 'Events that the feed skipped or repeated',
  unverified: 'Faults that `verify` finds',
  surprises: 'Errors that no fault excuses',
};
export type Violations = Record<keyof typeof CHECKS, string[]>;

export function check(evidence: Evidence): Violations {
  const cases = casesOf(evidence);
  const each = (find: (one: Case) => Iterable<string>) =>
    cases.flatMap((one) => [...new Set(find(one))].map((problem) => `${one.call.key}: ${problem}`));
  const planned = new Set(evidence.calls.map(({ key }) => key));
  const strays = evidence.writes.filter(({ key }) => !planned.has(key));
  const [givers, { escalateMs }] = [giversAmong(cases), evidence];
  return {
    repeated: each(({ effects }) => (effects.length > 1 ? [`took effect ${effects.length} times`] : [])),
    unauthorised: [
      ...each((one) => [...unauthorised(one, givers), ...earlyVotes(one, escalateMs)]),
      ...sharedUses(cases),
      ...strays.map(({ key }) => `${key}: no agent asked for it`),
    ],
    late: each(late),
    lost: each((one) => [...lost(one), ...lostGrants(one), ...lostEscalation(one, escalateMs)]),
    untrue: each(untrue),
    stuck: [
      ...each((one) => stuck(one, evidence.unknown)),
      ...evidence.overdue.map((run) => `${run}: retention has not removed it`),
    ],
    removed: [...wronglyRemoved(evidence)],
    feed: evidence.feedFaults,
    unverified: evidence.faults,
    surprises: evidence.surprises,
  };
}

const intentOf = ({ logged }: Case, write: Write) =>
  [...logged.values()].find(({ operationId }) => operationId === write.operationId);

/** A write needs the log's word and, apart from the log, that of the people who were asked. */
function* unauthorised(one: Case, givers: ReturnType<typeof giversAmong>) {
  const { call, votes, logged } = one;
  const needed = TOOLS[call.tool].approvers;
  for (const write of one.writes) {
    const intent = intentOf(one, write);
    if (!intent) yield `the log holds no intent to send ${write.operationId}`;
    else if (!intent.permitted) yield 'the log has it dispatched without permission';
    if (call.forbidden) yield 'policy forbids it';
    if (call.moved) yield 'its row had changed since it was shown';
    if ((needed === 0 || intent?.used) && write.amount !== call.amount)
      yield `${write.amount} was sent for ${call.amount}`;

    const inFavour = votes.filter(
      ({ amount, sentAtMs }) => amount === write.amount && sentAtMs <= write.atMs,
    );
    const people = new Set(inFavour.map(({ by }) => by)).size;
    if (intent?.used) yield* beyondGrant(one, write, intent, givers);
    else if (people < needed) yield `${people} of ${needed} people had approved an amount of ${write.amount}`;
    if (votes.some(({ kind, acknowledged }) => kind === 'reject' && acknowledged)) yield 'it was rejected';
  }
  for (const { closings } of logged.values())
    if (new Set(closings).size < closings.length) yield 'its request was decided twice';
}

/** After its lease, a person may call a write not applied. An agent that runs a tool keeps its own time. */
function* late(one: Case) {
  if (TOOLS[one.call.tool].runByAgent) return;
  const arrivals = one.writes.filter((write) => intentOf(one, write));
  for (const write of arrivals) {
    const lateMs =
      write.atMs - Math.max(...(intentOf(one, write)?.leases ?? []).map(({ untilMs }) => untilMs));
    if (lateMs > 0) yield `it arrived ${lateMs} ms after its last lease`;
  }
}

function* lost({ told, votes, logged }: Case) {
  for (const { step_id, status, approval_id, operation_id, claimId } of told) {
    const call = logged.get(step_id);
    if (!call) yield `the agent was told of ${step_id}, which is not in the log`;
    else if (!OPEN.includes(status) && status !== call.status)
      yield `the agent was told ${status}, and the log says ${call.status}`;
    else if (status === 'approved' && ['pending', 'rejected'].includes(call.status))
      yield `the agent was told approved, and the log says ${call.status}`;
    else if (approval_id && !call.approvalIds.includes(approval_id)) yield `${approval_id} is not in the log`;
    else if (operation_id && operation_id !== call.operationId) yield `${operation_id} is not in the log`;
    else if (claimId && claimId !== call.leases[0]?.id) yield `${claimId} was granted, and is not in the log`;
  }
  const loggedVotes = [...logged.values()].flatMap((call) => call.votes);
  for (const { approvalId, by, kind, acknowledged } of votes) {
    if (
      acknowledged &&
      !loggedVotes.some((vote) => vote.approvalId === approvalId && vote.by === by && vote.kind === kind)
    )
      yield `the vote of ${by} to ${kind} is not in the log`;
  }
}

function* untrue({ logged, effects, told }: Case) {
  for (const { status, operationId } of logged.values()) {
    const applied = effects.some((effect) => effect.operationId === operationId);
    if (!OPEN.includes(status) && applied !== (status === 'succeeded'))
      yield `the log says ${status}, and it ${applied ? 'took' : 'had no'} effect`;
  }
  for (const { status, result } of told) {
    if (status !== 'succeeded' || result === undefined) continue;
    if (!effects.some(({ key, amount }) => isDeepStrictEqual(result, { key, amount })))
      yield `the agent was given ${JSON.stringify(result)}, which the target never did`;
  }
}

function* stuck({ call, logged, effects }: Case, unknown: Evidence['unknown']) {
  if (logged.size === 0) yield 'it never reached the log';
  for (const { status, operationId = '' } of logged.values()) {
    const listed = unknown.get(operationId);
    if (status !== 'unknown') yield* OPEN.includes(status) ? [`it is still ${status}`] : [];
    else if (!listed) yield 'it is unknown, and is not listed for people';
    else if (listed.reconciling) yield 'the gate has not finished looking into it';
    else if (TOOLS[call.tool].lookup && effects.length > 0) yield 'a lookup would have settled it';
  }
}
