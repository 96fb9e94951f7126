import type { ErrorCode, FieldIssue } from '@/lib/core/errors';

/** The gate's own codes, and three that arise in the SDK. */
export type TrisluiceErrorCode = ErrorCode | 'not_configured' | 'unreachable' | 'unexpected_response';

export interface ErrorFacts {
  status?: number;
  issues?: FieldIssue[];
  cause?: unknown;
}

/** A request was refused or got no answer. A call that is blocked or rejected is not an error: it has a status. */
export class TrisluiceError extends Error {
  override readonly name = 'TrisluiceError';
  /** The HTTP status, if there was a response. */
  readonly status: number | undefined;
  /** What was wrong with the input, field by field. */
  readonly issues: FieldIssue[];

  constructor(
    readonly code: TrisluiceErrorCode,
    message: string,
    { status, issues = [], ...options }: ErrorFacts = {},
  ) {
    super(message, options);
    this.status = status;
    this.issues = issues;
  }
}

/** Throw it from a wrapped function that cannot tell whether its effect happened. A person then settles the call. */
export class UnknownOutcome extends Error {
  override readonly name = 'UnknownOutcome';
}

export function hasCode(error: unknown, ...codes: TrisluiceErrorCode[]): boolean {
  return error instanceof TrisluiceError && codes.includes(error.code);
}
