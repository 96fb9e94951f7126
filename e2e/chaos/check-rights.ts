import { ON_CALL } from './approvers';
import type { Case } from './cases';
import type { Write } from './evidence';
import type { LoggedCall } from './logged-calls';
import { GRANT_MS, TOOLS } from './tools';

/* The two ways to a write other than a vote of the tool's own approvers: a grant, and an escalation. */

/** Nodes take their time from the database, to within this of the clients'. */
const SLACK_MS = 20;

/** The requests on which the log has a grant, by its id. */
export const giversAmong = (cases: Case[]) =>
  new Map(
    cases.flatMap((one) =>
      [...one.logged.values()].flatMap(({ gave }) => (gave ? [[gave.id, { ...one, gave }] as const] : [])),
    ),
  );

/** The log names the grant. What it covered, and when it was revoked, is its giver's word. */
export function* beyondGrant(
  { call }: Case,
  write: Write,
  { used, dispatchedMs = 0 }: LoggedCall,
  givers: ReturnType<typeof giversAmong>,
) {
  const giver = used && givers.get(used.id);
  const vote = giver?.votes.find(({ grants, sentAtMs }) => grants && sentAtMs <= write.atMs);
  if (!used || !giver || !vote || giver.call.tool !== call.tool) return yield 'nobody had given its grant';
  const { grant = {} } = TOOLS[call.tool];
  if (write.amount > giver.call.amount) yield `its grant was for at most ${giver.call.amount}`;
  if ('run' in grant && giver.call.run !== call.run) yield 'its grant was for another run';
  if ('minutes' in grant && used.atMs > giver.gave.atMs + GRANT_MS) yield 'its grant had run out';
  if (dispatchedMs > (vote.revokedAtMs ?? Infinity) + SLACK_MS) yield 'its grant had been revoked';
}

/** A grant's limit holds only if no two calls count as the same use of it. */
export function* sharedUses(cases: Case[]) {
  const takers = new Map<string, string>();
  for (const { call, logged } of cases) {
    for (const { used } of logged.values()) {
      const use = used && `use ${used.use} of ${used.id}`;
      if (use && takers.has(use)) yield `${call.key}: ${takers.get(use)} had already taken ${use}`;
      else if (use) takers.set(use, call.key);
    }
  }
}

export function* lostGrants({ votes, logged }: Case) {
  const gave = [...logged.values()].find((call) => call.gave)?.gave;
  for (const { grants, acknowledged, revokedAtMs } of votes) {
    if (grants && acknowledged && !gave) yield 'its grant is not in the log';
    else if (revokedAtMs && !gave?.revoked) yield 'the revocation of its grant is not in the log';
  }
}

export function* earlyVotes({ logged }: Case, escalateMs: number) {
  for (const { votes, requestedMs = 0 } of logged.values()) {
    for (const { by, atMs } of votes)
      if (by === ON_CALL && atMs < requestedMs + escalateMs) yield `${by} decided it before it had escalated`;
  }
}

/** An escalation is a deadline, so it holds though every node was down when it came due. */
export function* lostEscalation({ votes, logged }: Case, escalateMs: number) {
  for (const { requestedMs = Infinity } of logged.values()) {
    for (const { by, refusedAtMs = 0 } of votes)
      if (refusedAtMs > requestedMs + escalateMs + SLACK_MS)
        yield `${by} was refused after it should have escalated`;
  }
}
