import { type Json, objectOf } from '@/lib/core/json';
import { sameValue } from '@/lib/core/values';
import { promptOf } from './prompt';

function standingOf(request: Json | undefined) {
  const { stream, previous_response_id } = objectOf(request);
  const { system, said = [] } = promptOf(request) ?? {};
  const answers = said.filter(({ role, kind }) => role === 'model' && kind !== 'reasoning');
  return {
    place: JSON.stringify([Boolean(stream), previous_response_id, answers]),
    opens: answers.length === 0 && !previous_response_id,
    system,
    said,
  };
}

/**
 * Whether two requests ask for the same turn of a conversation, perhaps under other instructions or tools: the model
 * has said the same in both. At a first turn that tells nothing, so the system prompt or the user's words must be the same.
 */
export function isSameTurn(one: Json | undefined, other: Json | undefined): boolean {
  const [a, b] = [standingOf(one), standingOf(other)];
  return a.place === b.place && (!a.opens || a.system === b.system || sameValue(a.said, b.said));
}
