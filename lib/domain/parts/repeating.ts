import { isLookupName } from '@/lib/domain/models/endpoints';
import type { RunEvent } from '@/lib/domain/run/events';

/** The blob of an event that is likely to hold a whole conversation again: a request to a provider, or an agent's saved state. */
export function repeatingBlobOf({ event_type, payload }: RunEvent): string | undefined {
  if (event_type !== 'step_recorded') return undefined;
  if (payload.type === 'state') return payload.output_digest;
  return payload.type === 'model' || isLookupName(payload.name) ? payload.input_digest : undefined;
}
