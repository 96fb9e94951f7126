import type { ErrorCode, GateError } from '@/lib/core/errors';

export interface Failure {
  ok: false;
  code: ErrorCode;
  message: string;
  details: GateError['details'];
}

export type Result<Value> = { ok: true; value: Value } | Failure;
