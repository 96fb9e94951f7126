import type { RunEvent, VerdictFacts } from '@/lib/domain/run/events';
import type { Envelope } from '@/lib/proof/chain';

export type RecordedEvent = RunEvent & Envelope & { hash: string };

/** One run's whole record, from the store or from a bundle. */
export interface Recording {
  tenant_id: string;
  run_id: string;
  events: RecordedEvent[];
  /** JSON text by digest. An erased blob is absent. Ask by digest: to iterate gives a request's parts, and not the request. */
  blobs: Map<string, string>;
  /** Each version of the configuration that the events name, as the JSON texts that the store holds. */
  configs: Map<number, { config: string; definitions: string }>;
}

/** What the event's verdict rested on, if it records one. */
export function factsOf({ payload }: RunEvent): VerdictFacts | undefined {
  return 'facts' in payload ? payload.facts : undefined;
}

export function configVersionsOf(events: RunEvent[]): number[] {
  const versionOf = (event: RunEvent) =>
    (event.event_type === 'run_started' ? event.payload : factsOf(event))?.config_version;
  return [...new Set(events.flatMap((event) => versionOf(event) ?? []))];
}
