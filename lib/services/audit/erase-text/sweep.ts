import type { Gate } from '@/lib/runtime/gate';
import type { Finding } from '@/lib/views/audit/erasure/findings';
import type { Sought } from '@/lib/views/audit/erasure/sought';

/** One request's share of the search of a tenant. */
export interface Sweep {
  gate: Gate;
  tenantId: string;
  sought: Sought;
  /** Who erases, and why. A dry run has nobody. */
  by?: { actor: string; reason: string };
  findings: Finding[];
  runsSearched: number;
  /** It has done as much as one request may. */
  isSpent(): boolean;
}
