import type { Json, JsonObject } from '@/lib/core/json';
import type { Call, Change } from '@/lib/core/wire';
import { maskOfCall } from '@/lib/domain/masking/blobs';
import { needsToSee } from '@/lib/domain/masking/need-to-see';
import { MASK, Secrets } from '@/lib/domain/masking/values';
import type { Staff } from '@/lib/domain/permissions';
import type { CallStep } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';
import { marksFor } from './marks';

/** For a route that answers a person with a call as its agent reads it. */
export async function maskCall(gate: Gate, who: Staff, step: CallStep, call: Call): Promise<Call> {
  const fields = (await marksFor(gate, who)).fieldsOf(step);
  if (fields.length === 0 || (step.approval && needsToSee(who, step, gate.clock.now()))) return call;
  const { params, result, reason, edited } = call;
  const masked = { secrets: new Secrets(fields).learn(params), params };
  return {
    ...call,
    params: maskOfCall('params_digest', params, masked) as JsonObject,
    result: result === undefined ? undefined : (maskOfCall('result_digest', result, masked) as Json),
    reason: reason && MASK,
    edited: edited && {
      ...edited,
      changes: maskOfCall('changes_digest', edited.changes, masked) as Change[],
      reason: edited.reason && MASK,
    },
  };
}
