import type { z } from 'zod';
import { abridged, GateError } from './errors';

const ISSUES_SHOWN = 10;

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, ISSUES_SHOWN).map(({ path, message }) => ({
    path: path.filter((part) => typeof part !== 'symbol'),
    message: abridged(message),
  }));
  const lines = issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new GateError('invalid_request', lines.join('; '), { issues });
}
