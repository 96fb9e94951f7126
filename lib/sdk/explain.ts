import type { CallStatus } from '@/lib/core/vocabulary';
import type { Change } from '@/lib/core/wire';
import type { Call } from './types';

/** What happened, then what the model should do about it. */
const WORDS: Record<CallStatus, [happened: string, next?: string]> = {
  succeeded: ['succeeded.'],
  failed: ['failed.'],
  blocked: [
    'was blocked by policy, and did not run.',
    'Do not repeat it unchanged. Correct it, or tell the user.',
  ],
  pending: ['is waiting for a person’s approval, and has not run.', 'Do not report it as done.'],
  approved: ['is permitted, but has not run: the agent’s own code must claim it and run it.'],
  executing: ['is running, and has no outcome yet.', 'Do not send it again.'],
  rejected: [
    'was rejected by a person, and did not run.',
    'Do not repeat it, or seek the same effect another way. Change the plan to meet their reason, or stop and tell the user.',
  ],
  expired: ['did not run, because its time for approval ran out.', 'That is not consent. Tell the user.'],
  stale: [
    'did not run, because something changed after it was proposed.',
    'Read the current state, and propose it again only if it still makes sense.',
  ],
  cancelled: ['was cancelled, and did not run.'],
  unknown: [
    'has an unknown outcome: it may or may not have taken effect.',
    'Do not guess, and do not retry it. Tell the user that it must be checked.',
  ],
};

/** The words to give a model as a tool's result, for any outcome. */
export function explain(call: Call<unknown>): string {
  const [happened, next] = WORDS[call.status];
  const lines = [
    `The call to ${call.tool} ${happened}`,
    call.reason && `Reason: ${call.reason}`,
    ...editLines(call),
    call.status === 'pending' && call.approval_url && `It can be decided at ${call.approval_url}`,
    call.repeated && 'This is the answer to an identical earlier call. Nothing ran again.',
    call.code === 'run_ended' || call.code === 'quota_exceeded'
      ? 'The run is over. Make no more calls.'
      : next,
    // The result comes last and as JSON, so that a target's text cannot pass for ours.
    call.result !== undefined &&
      `Result${call.result_cut ? ' (cut short)' : ''}: ${JSON.stringify(call.result)}`,
  ];
  return lines.filter(Boolean).join('\n');
}

function editLines({ edited, params, status }: Call<unknown>): string[] {
  if (!edited) return [];
  const ran = ['succeeded', 'failed', 'executing', 'unknown'].includes(status);
  return [
    `A person, ${edited.by}, edited it first: ${edited.changes.map(describeChange).join('; ')}.`,
    edited.reason ? `Their reason: ${edited.reason}` : '',
    `${ran ? 'It ran with' : 'Its parameters became'} ${JSON.stringify(params)}.`,
    'Work from these values, and do not make another call to restore yours.',
  ];
}

function describeChange({ path, from, to }: Change): string {
  if (from === undefined) return `${path} was added as ${JSON.stringify(to)}`;
  if (to === undefined) return `${path} was removed`;
  return `${path} was changed from ${JSON.stringify(from)} to ${JSON.stringify(to)}`;
}
