import type { z } from 'zod';
import { abridged, GateError } from './errors';
import { type Issue, zodIssue } from './issues';

const ISSUES_SHOWN = 10;

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  // zod keeps only the message of what it is told here, and does not ask where a schema has its own.
  const worded = new Map<string, Issue>();
  const parsed = schema.safeParse(input, {
    error(found) {
      const issue = zodIssue(found);
      if (!worded.has(issue.message)) worded.set(issue.message, issue);
      return issue.message;
    },
  });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, ISSUES_SHOWN).map(({ path, message }) => ({
    path: path.filter((part) => typeof part !== 'symbol'),
    ...worded.get(message),
    message: abridged(message),
  }));
  const lines = issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new GateError('invalid_request', lines.join('; '), { issues });
}
