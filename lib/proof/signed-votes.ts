import { type Enrolment, fingerprintOf } from '@/lib/domain/passkeys/enrolment';
import { type Subject, voteSignatureProblem } from '@/lib/domain/passkeys/signed-vote';
import type { RunEvent, RunPayloads } from '@/lib/domain/run/events';
import { altered, type DocumentKind } from './document';
import { isVouchedFor } from './enrolment';
import type { SealKey } from './keys';

export interface SignedVote extends Pick<Enrolment, 'email' | 'confirmed_by'> {
  seq: number;
  tool: string;
  fingerprint: string;
}

export interface Votes {
  signed: SignedVote[];
  /** The approvals that have no signature, and needed none. */
  unsigned: number;
}

export interface Expected {
  tenant_id: string;
  run_id: string;
  keys: SealKey[];
  /** Whether the configuration that a call was judged by asks for a passkey. */
  isAskedFor?(call: RunPayloads['tool_call']): boolean;
  /** The reader's own word: no call of these tools goes ahead without signed approvals, whatever the log says. */
  signedTools?: string[];
}

type Numbered = RunEvent & { seq: number };

interface Tally {
  call: RunPayloads['tool_call'];
  request?: Subject['request'];
  mustSign: boolean;
  signers: Set<string>;
  wasSent?: true;
}

/** Follows one run's events, and says of each what is wrong with the signatures that it holds or rests on. */
export class VoteCheck {
  readonly votes: Votes = { signed: [], unsigned: 0 };
  private readonly tallies = new Map<string | null, Tally>();

  constructor(private readonly expected: Expected) {}

  problemWith(event: Numbered): string | undefined {
    try {
      return this.follow(event);
    } catch {
      return 'it is not in the form that the gate writes';
    }
  }

  private follow(event: Numbered): string | undefined {
    if (event.event_type === 'tool_call') return this.open(event.step_id, event.payload);
    const tally = this.tallies.get(event.step_id);
    if (!tally) return undefined;
    switch (event.event_type) {
      case 'approval_requested':
        tally.request = event.payload;
        tally.mustSign ||= event.payload.passkey === true;
        tally.signers.clear();
        return undefined;
      case 'approval_vote':
        return event.payload.kind === 'approve' ? this.count(tally, event) : undefined;
      case 'call_dispatched':
        if (tally.mustSign && tally.wasSent) return `${tally.call.tool} was sent twice on the same approvals`;
        tally.wasSent = true;
        return shortfall(tally);
      case 'approval_granted':
      case 'call_outcome':
        return shortfall(tally);
      default:
        return undefined;
    }
  }

  private open(stepId: string | null, call: Tally['call']): string | undefined {
    const { isAskedFor, signedTools } = this.expected;
    if (this.tallies.get(stepId)?.mustSign) return 'it proposes a step that has been proposed before';
    const mustSign = Boolean(
      signedTools?.includes(call.tool) || (call.policy_decision === 'require_approval' && isAskedFor?.(call)),
    );
    const tally = { call, mustSign, signers: new Set<string>() };
    this.tallies.set(stepId, tally);
    return call.policy_decision === 'allow' || call.dispatch ? shortfall(tally) : undefined;
  }

  private count(
    tally: Tally,
    { seq, step_id, payload }: Numbered & RunEvent<'approval_vote'>,
  ): string | undefined {
    const { call, request, mustSign } = tally;
    const { person, passkey } = payload;
    const whose = `the approval of ${call.tool} by ${person.email}`;
    if (!passkey) {
      this.votes.unsigned += 1;
      return mustSign ? `${whose} has no passkey’s signature` : undefined;
    }
    const { tenant_id, run_id, keys } = this.expected;
    const { enrolment } = passkey;
    if (!isVouchedFor(enrolment, keys))
      return `${whose} is signed with a passkey that the gate never confirmed`;
    if (!request) return `${whose} answers no request`;
    const problem = voteSignatureProblem({ tenant_id, run_id, step_id, call, request }, person, passkey);
    if (problem) return `the signature on ${whose} is not valid: ${problem}`;
    const { email, confirmed_by } = enrolment;
    tally.signers.add(email);
    this.votes.signed.push({
      seq,
      tool: call.tool,
      email,
      fingerprint: fingerprintOf(enrolment),
      confirmed_by,
    });
    return undefined;
  }
}

function shortfall({ call, request, mustSign, signers }: Tally): string | undefined {
  const needed = Math.max(request?.approvers_required ?? 1, 1);
  if (!mustSign || signers.size >= needed) return undefined;
  return `${call.tool} went ahead with ${signers.size} of the ${needed} signed approvals that it needs`;
}

export function checkVotes(kind: DocumentKind, events: Numbered[], expected: Expected): Votes {
  const check = new VoteCheck(expected);
  for (const event of events) {
    const problem = check.problemWith(event);
    if (problem) throw altered(kind, `at event ${event.seq}, ${problem}`);
  }
  return check.votes;
}

/** The tools that ask for a passkey in a stored configuration. One that cannot be read is reported by its own check. */
export function toolsAskingForPasskeys(configText = ''): string[] {
  if (!configText.includes('"passkey"')) return [];
  try {
    const { tools } = JSON.parse(configText) as {
      tools: { tool: string; approval_policy: { passkey?: boolean } }[];
    };
    return tools.filter(({ approval_policy }) => approval_policy.passkey).map(({ tool }) => tool);
  } catch {
    return [];
  }
}
