import type { z } from 'zod';

/** What zod and Ajv find, in plain words. Each follows the name of its field. */
export const ISSUE_WORDS = {
  required: 'is required',
  empty: 'must not be empty',
  not_accepted: 'is not accepted here, so leave it out',
  unknown_keys: 'unknown key {keys}',
  type: 'must be {type}',
  equal: 'must be {value}',
  one_of: 'must be one of {values}',
  at_least: 'must be at least {limit}',
  more_than: 'must be more than {limit}',
  at_most: 'must be at most {limit}',
  less_than: 'must be less than {limit}',
  multiple_of: 'must be a multiple of {divisor}',
  too_short: 'must have at least {limit} characters',
  too_long: 'must have at most {limit} characters',
  too_few: 'must have at least {limit} items',
  too_many: 'must have at most {limit} items',
  repeats: 'must not repeat an item',
  lacks_item: 'must have the right number of the items that its schema asks for',
  needs_keys: 'must have {keys} as well as {key}',
  pattern: 'must match the pattern {pattern}',
  format: 'must be in the format "{format}"',
  email: 'must be an email address',
  url: 'must be a URL',
  date: 'must be a date, such as 2030-01-31',
  time: 'must be a date and time, such as 2030-01-31T18:00:00Z',
  no_form: 'has none of the forms that are accepted here',
  invalid: 'is not valid',
} as const;

export type IssueKind = keyof typeof ISSUE_WORDS;

export interface Issue {
  /** English. */
  message: string;
  /** Given where a schema found it, so that a reader can word it in another way. */
  kind?: IssueKind;
  values?: Record<string, string>;
}

export const HOLE = /\{([a-z]+)\}/g;

export function issueOf(kind: IssueKind, given?: Record<string, unknown>): Issue {
  const values =
    given && Object.fromEntries(Object.entries(given).map(([name, value]) => [name, String(value)]));
  const message = ISSUE_WORDS[kind].replace(HOLE, (_, name: string) => values?.[name] ?? '');
  return { message, kind, ...(values && { values }) };
}

export function listed(values: readonly unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join(', ');
}

/** By zod's names and by JSON Schema's. */
export const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  integer: 'a whole number',
  boolean: 'true or false',
  null: 'null',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

export function typeIssue(types: string[]): Issue {
  return issueOf('type', { type: [...new Set(types.map((type) => TYPE_WORDS[type] ?? type))].join(' or ') });
}

const FORMATS = new Map<string, IssueKind>([
  ['email', 'email'],
  ['url', 'url'],
  ['uri', 'url'],
  ['date', 'date'],
  ['datetime', 'time'],
  ['date-time', 'time'],
]);

export function formatIssue(format: string): Issue {
  const kind = FORMATS.get(format);
  return kind ? issueOf(kind) : issueOf('format', { format });
}

export function tooFew(kind: 'too_short' | 'too_few', limit: unknown): Issue {
  return limit === 1 ? issueOf('empty') : issueOf(kind, { limit });
}

const among = (values: readonly unknown[]) =>
  values.length === 1
    ? issueOf('equal', { value: listed(values) })
    : issueOf('one_of', { values: listed(values) });

const KEYS_NAMED = 10;
const KEY_CHARS = 80;

/** It quotes no value, which may be a secret. */
export function zodIssue(found: z.core.$ZodRawIssue): Issue {
  if (found.input === undefined && found.code !== 'custom') return issueOf('required');
  switch (found.code) {
    case 'invalid_type':
      return typeIssue([found.expected]);
    case 'invalid_value':
      return among(found.values);
    case 'too_small': {
      const { origin, minimum: limit, inclusive } = found;
      if (origin === 'string' || origin === 'array')
        return tooFew(origin === 'string' ? 'too_short' : 'too_few', limit);
      return issueOf(inclusive ? 'at_least' : 'more_than', { limit });
    }
    case 'too_big': {
      const { origin, maximum: limit, inclusive } = found;
      if (origin === 'string' || origin === 'array')
        return issueOf(origin === 'string' ? 'too_long' : 'too_many', { limit });
      return issueOf(inclusive ? 'at_most' : 'less_than', { limit });
    }
    case 'not_multiple_of':
      return issueOf('multiple_of', { divisor: found.divisor });
    case 'invalid_format':
      return found.format === 'regex'
        ? issueOf('pattern', { pattern: found.pattern })
        : formatIssue(found.format);
    case 'unrecognized_keys': {
      const keys = found.keys.slice(0, KEYS_NAMED).map((key) => key.slice(0, KEY_CHARS));
      return issueOf('unknown_keys', { keys: listed(keys) });
    }
    case 'invalid_union':
      return Array.isArray(found.options) ? among(found.options) : issueOf('no_form');
    case 'invalid_key':
    case 'invalid_element':
      return found.issues[0] ? { message: found.issues[0].message } : issueOf('invalid');
    case 'custom':
      return issueOf('invalid');
  }
}
