import { canonicalJson, sha256 } from '@/lib/core/hash';
import type { JsonObject } from '@/lib/core/json';
import { APP_VERSION } from '@/lib/core/version';

export const SCHEMA_VERSION = 1;
export const GENESIS = '0'.repeat(64);

export interface StreamRef {
  tenant_id: string;
  stream_id: string;
  run_id: string | null;
}

export interface Head {
  seq: number;
  head: string;
}

interface Draft {
  event_type: string;
  step_id: string | null;
  ts: string;
  actor: string;
  payload: object;
  env?: JsonObject;
}

/** What the log adds to a draft. Together they are the event's `body`. */
export interface Envelope extends StreamRef {
  schema_version: number;
  seq: number;
  prev_hash: string;
  env: JsonObject;
}

export interface EventRow {
  seq: number;
  step_id: string | null;
  hash: string;
  body: string;
}

export function chainEvents(
  stream: StreamRef,
  from: Head,
  drafts: Draft[],
): { rows: EventRow[]; next: Head } {
  let { seq, head } = from;
  const rows = drafts.map((draft) => {
    seq += 1;
    const env = { app_version: APP_VERSION, ...draft.env };
    const body = canonicalJson({
      schema_version: SCHEMA_VERSION,
      seq,
      prev_hash: head,
      ...draft,
      ...stream,
      env,
    });
    head = sha256(body);
    return { seq, step_id: draft.step_id, hash: head, body };
  });
  return { rows, next: { seq, head } };
}

/** Why `row` cannot follow `previous` in this stream, if it cannot. If it can, `take` gets its body, parsed. */
export function linkProblem(
  stream: Omit<StreamRef, 'run_id'>,
  previous: Head,
  row: EventRow,
  take?: (event: unknown) => void,
): string | undefined {
  if (row.seq !== previous.seq + 1) return `event ${previous.seq + 1} is missing`;
  if (sha256(row.body) !== row.hash) return 'its text does not match its hash';
  let event: Partial<Envelope & Draft> | null;
  try {
    event = JSON.parse(row.body) as typeof event;
  } catch {
    return 'its text is not JSON';
  }
  if (event?.tenant_id !== stream.tenant_id || event.stream_id !== stream.stream_id) {
    return 'it belongs to another stream';
  }
  if (event.seq !== row.seq) return `it was written as event ${event.seq}`;
  if (event.step_id !== row.step_id) return 'it is filed under another step';
  if (event.prev_hash !== previous.head) return 'it does not follow the event before it';
  take?.(event);
  return undefined;
}
