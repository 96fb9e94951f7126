import type { Issue } from './issues';

/** Why a request was refused, with its HTTP status. A call's verdict is not an error: see `CALL_CODES`. */
export const ERROR_STATUS = {
  malformed_json: 400,
  invalid_request: 400,
  nesting_too_deep: 400,
  unsafe_number: 400,
  invalid_text: 400,
  unauthenticated: 401,
  wrong_token_kind: 403,
  forbidden: 403,
  not_eligible: 403,
  key_held: 403,
  passkey_required: 403,
  passkey_refused: 403,
  not_found: 404,
  run_not_found: 404,
  step_not_found: 404,
  approval_not_found: 404,
  tenant_not_found: 404,
  method_not_allowed: 405,
  already_exists: 409,
  run_id_taken: 409,
  run_ended: 409,
  step_conflict: 409,
  action_mismatch: 409,
  target_moved: 409,
  config_conflict: 409,
  approval_closed: 409,
  already_voted: 409,
  already_claimed: 409,
  not_claimable: 409,
  wrong_state: 409,
  erased: 410,
  run_removed: 410,
  body_too_large: 413,
  invalid_config: 422,
  edit_blocked: 422,
  grant_refused: 422,
  no_rollback: 422,
  rate_limited: 429,
  internal: 500,
  upstream_failed: 502,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A problem with one part of the input. `path` leads to it from the root of the input. */
export interface FieldIssue extends Issue {
  path: (string | number)[];
}

/** A refusal whose message is fit to show to whoever asked. `details` become members of the problem document. */
export class GateError extends Error {
  override readonly name = 'GateError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: { issues?: FieldIssue[] } & Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** The console and the server are bundled apart, so `instanceof` would miss the other bundle's errors. */
export function isGateError(error: unknown): error is GateError {
  return error instanceof Error && error.name === 'GateError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const MESSAGE_CHARS = 1_000;

/** A message may quote input of any length. Its start says where, and its end says what. */
export function abridged(message: string): string {
  if (message.length <= MESSAGE_CHARS) return message;
  return `${message.slice(0, MESSAGE_CHARS / 2)}…${message.slice(-MESSAGE_CHARS / 2)}`.toWellFormed();
}
