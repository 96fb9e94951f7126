import type { CallCode } from './vocabulary';

/** What came of sending one request to a target. */
export interface Outcome {
  /** `stale` is the target's own refusal of a conditional write. A read is never `unknown`. */
  status: 'succeeded' | 'failed' | 'unknown' | 'stale';
  /** Valid JSON text with no raw NUL or lone surrogate: what arrived, or a JSON string that holds it. */
  resultJson?: string;
  /** The result passed `LIMITS.resultBytes`, and `resultJson` is a string that holds its start. */
  cut?: boolean;
  httpStatus?: number;
  /** The version that an MCP server gave for itself. */
  serverVersion?: string;
  code?: CallCode;
  reason?: string;
}
