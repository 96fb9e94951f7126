import { z } from 'zod';
import { TYPE_WORDS, zodIssue } from '@/lib/core/issues';
import { isJsonObject } from '@/lib/core/json';
import { didYouMean, within, type Path, type Problem } from './problems';

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = { ...TYPE_WORDS, object: 'a mapping', record: 'a mapping' };

/** A finished issue no longer names its schema, so the keys that were possible are noted on the way. */
const knownKeys = new WeakMap<string[], string[]>();

function sample(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value).slice(0, 80);
  return Array.isArray(value) ? 'a list' : 'a mapping';
}

function mistyped(expected: string, input: unknown): string {
  if (input === undefined) return 'is required';
  if (input === null) return `has no value; it must be ${expected}`;
  const quotable = expected === KINDS.string && typeof input !== 'object';
  return `must be ${expected}, not ${sample(input)}${quotable ? '; put quotes around it' : ''}`;
}

function notAmong(values: readonly unknown[], input: unknown): string {
  const known = values.map(String);
  const wrong = mistyped(`one of ${known.join(', ')}`, input);
  return typeof input === 'string' ? wrong + didYouMean(input, known) : wrong;
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys':
      if (issue.inst instanceof z.ZodObject) knownKeys.set(issue.keys, Object.keys(issue.inst.shape));
      return undefined;
    case 'invalid_type':
      return mistyped(KINDS[issue.expected] ?? issue.expected, issue.input);
    case 'invalid_value':
      return notAmong(issue.values, issue.input);
    case 'invalid_union': {
      if (Array.isArray(issue.options) && isJsonObject(issue.input))
        return notAmong(issue.options, issue.input.kind);
      const kinds = issue.errors
        .flat()
        .flatMap((each) => (each.code === 'invalid_type' ? KINDS[each.expected] : []));
      return mistyped(kinds.join(' or '), issue.input);
    }
    default:
      return zodIssue(issue).message;
  }
}

function problemsOf(issue: Issue): Problem[] {
  const path = issue.path as Path;
  if (issue.code === 'unrecognized_keys') {
    const known = knownKeys.get(issue.keys) ?? [];
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `unknown key "${key}"${didYouMean(key, known) || `; the keys here are ${known.join(', ')}`}`,
    }));
  }
  // Of a union's branches, the one for the value's own type says what is wrong.
  const branches = issue.code === 'invalid_union' ? issue.errors : [];
  const meant = branches.find(
    (each) => !each.some(({ code, path }) => code === 'invalid_type' && path.length === 0),
  );
  return meant ? within(path, meant.flatMap(problemsOf)) : [{ path, message: issue.message }];
}

export function parseShape<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): { data?: z.output<Schema>; problems: Problem[] } {
  const { data, error } = schema.safeParse(value, { error: wording });
  return { data, problems: error?.issues.flatMap(problemsOf) ?? [] };
}
