import type { JsonObject } from '@/lib/core/json';
import type { Decide } from '@/lib/core/wire';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { Agent, Person } from '@/lib/domain/permissions';
import type { NoteBlob } from '@/lib/domain/run/blobs';
import type { Command } from '@/lib/domain/run/decide';
import type { PersonRef, RunEvent, RunEventType } from '@/lib/domain/run/events';
import type { RunView } from '@/lib/domain/run/state';
import type { Archive } from './archive';

/** Which of its agent's keys claimed a call is not recorded, and makes no difference. */
export const CLAIMANT_KEY = 'claimant';

/** A place in a recording. `events` are those that one decision could have made, from the next one on. */
export interface Moment {
  tenantId: string;
  view: RunView;
  events: [RunEvent, ...RunEvent[]];
  archive: Archive;
}

export function personOf(tenantId: string, ref: PersonRef): Person {
  const {
    user_id,
    email,
    roles,
    groups,
    granted_at: grantedAt,
    signed_in: signIn,
    stands_in_for: standsInFor,
    passkeys,
  } = ref;
  return {
    kind: 'person',
    tenantId,
    userId: user_id,
    email,
    roles,
    groups,
    grantedAt,
    signIn,
    standsInFor,
    passkeys,
  };
}

export function agentOf({ tenantId, view }: Moment, keyId: string): Agent {
  return { kind: 'agent', tenantId, keyId, context: view.run?.context ?? '', agent: view.run?.agent ?? '' };
}

export function nextOf<Type extends RunEventType>(
  { events }: Moment,
  type: Type,
): RunEvent<Type> | undefined {
  return events.find((event) => event.event_type === type) as RunEvent<Type> | undefined;
}

/** The command that led to the next event. There is none for a report from outside, or a call that was not kept whole. */
export function commandOf(moment: Moment): Command | undefined {
  const [event] = moment.events;
  const step_id = event.step_id ?? '';
  switch (event.event_type) {
    case 'tool_call': {
      if (event.payload.content_cut) return undefined;
      const { tool, params_digest, note_digest, key_id, executor, dispatch, merges } = event.payload;
      return {
        kind: 'propose',
        agent: agentOf(moment, key_id),
        step_id,
        tool,
        params: moment.archive.blob<JsonObject>(params_digest),
        note: note_digest ? moment.archive.blob<NoteBlob>(note_digest) : undefined,
        claim_id: runByAgent(executor) ? dispatch?.lease_id : undefined,
        merge: merges,
      };
    }
    case 'approval_vote': {
      const person = personOf(moment.tenantId, event.payload.person);
      const batch_id = nextOf(moment, 'call_rejected')?.payload.batch_id;
      return {
        kind: 'vote',
        person,
        step_id,
        decision: decisionOf(moment, event),
        batch_id,
        signed: event.payload.passkey,
      };
    }
    case 'call_asked_again':
      return { kind: 'ask_again', person: personOf(moment.tenantId, event.payload.person), step_id };
    case 'call_dispatched':
    case 'call_held':
    case 'call_blocked':
    case 'call_stale':
      return recheckOf(moment, step_id);
    case 'approval_granted':
      return event.payload.facts ? { kind: 'apply_grant', step_id } : { kind: 'tick' };
    // The gate alone makes these, from a command or from the time. If the time does not, that is a difference.
    case 'approval_requested':
    case 'approval_escalated':
    case 'grant_given':
    case 'call_edited':
    case 'call_rejected':
    case 'call_expired':
      return { kind: 'tick' };
    default:
      return undefined;
  }
}

function decisionOf(moment: Moment, { payload }: RunEvent<'approval_vote'>): Decide {
  const { kind, action_hash } = payload;
  const given = nextOf(moment, 'grant_given');
  const grant = given && {
    run: given.payload.this_run,
    minutes: (Date.parse(given.payload.until) - Date.parse(given.ts)) / 60_000,
  };
  if (kind === 'approve') return { kind, action_hash, grant };
  if (kind === 'reject') return { kind, action_hash, then: nextOf(moment, 'call_rejected')?.payload.then };
  const replacement = nextOf(moment, 'tool_call');
  return {
    kind,
    action_hash,
    target_version: replacement?.payload.target_version,
    params: replacement ? moment.archive.blob<JsonObject>(replacement.payload.params_digest) : {},
  };
}

function recheckOf(moment: Moment, step_id: string): Command {
  const step = moment.view.steps.get(step_id);
  if (step?.status === 'pending') return { kind: 'mark_stale', step_id };
  if (step?.kind !== 'call' || !runByAgent(step.executor)) return { kind: 'dispatch', step_id };
  const claim_id = nextOf(moment, 'call_dispatched')?.payload.lease_id ?? 'refused';
  const params = moment.archive.blob<JsonObject>(step.params_digest);
  return { kind: 'claim', agent: agentOf(moment, CLAIMANT_KEY), step_id, claim_id, params };
}
