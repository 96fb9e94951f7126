import type { EventRow, Head } from '@/lib/proof/chain';
import type { Rows } from './project';
import type { TurnClaim } from './turns-sql';

/** Events for one run, the rows that follow from them, and what must still be true for them to commit. */
export interface Append {
  tenant_id: string;
  run_id: string;
  stream_id: string;
  salt: string;
  from: Head;
  to: Head;
  /** The `RunState` after the events, as JSON text. */
  state: string;
  events: EventRow[];
  rows: Rows;
  claims: TurnClaim[];
  guards: {
    authority_version: number;
    not_after?: string;
    /** Steps that were taken not to exist. */
    absent_steps: string[];
    /** Fingerprints that no unknown write may have. */
    no_twins: string[];
  };
}
