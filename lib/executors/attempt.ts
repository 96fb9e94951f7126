import type { Grant } from './grants';

/** What an executor is handed beside the job. The tool's time runs from before its credentials were fetched. */
export interface Attempt {
  grant: Grant;
  signal: AbortSignal;
  msLeft(): number;
}
