import { STATUS_CODES, type ServerResponse } from 'node:http';
import { ERROR_STATUS, type ErrorCode } from '@/lib/core/errors';

export function refuse(response: ServerResponse, code: ErrorCode, detail: string): void {
  const status = ERROR_STATUS[code];
  response.writeHead(status, { 'content-type': 'application/problem+json' });
  response.end(JSON.stringify({ title: STATUS_CODES[status], status, code, detail }));
}
