import { z } from 'zod';
import type { Json, JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';

const YEAR_MINUTES = 366 * 24 * 60;

function named(pattern: RegExp, longest: number) {
  const message = `use up to ${longest} letters, digits, "_", "-" and ".", starting with a letter or digit`;
  return z.string().max(longest, message).regex(pattern, message);
}

/** Of a tenant, context, server or environment. */
export const name = named(/^[A-Za-z0-9][A-Za-z0-9_.-]*$/, LIMITS.nameChars);
/** The names that MCP lets a tool have. */
export const toolName = named(/^[A-Za-z0-9_][A-Za-z0-9_.-]*$/, LIMITS.toolNameChars);
export const text = z.string().regex(/\S/, 'must not be empty');
export const seconds = z.number().positive().max(86_400);
export const minutes = z.number().positive().max(YEAR_MINUTES);
/** A date alone is the start of that day in UTC. A time with no zone would be a guess, and is refused. */
export const instant = z
  .union(
    [z.iso.date(), z.iso.datetime({ offset: true })],
    'must be a date such as 2030-01-31, or a time with its zone such as 2030-01-31T18:00:00+08:00',
  )
  .transform((written) => new Date(written).toISOString());
export const absolutePath = z.string().startsWith('/', 'must be an absolute path');
export const approvers = z.int().min(1).max(20);
export const environments = z.array(name).min(1).optional();

// Looser than the standard on purpose: `admin@localhost` is a fair name on a private installation.
export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@\p{C}]+@[^\s@\p{C}]+$/u, 'must be an email address');

export const group = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{C}*$/u, 'must not hold control characters');

/** YAML reads the expressions `1` and `true` as a number and a boolean. */
export const expression = z
  .preprocess(
    (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
    text,
  )
  .meta({ type: ['string', 'number', 'boolean'] });
export const expressions = z.record(text, expression);

/** The reader of the file yields nothing but JSON. */
export const json = z.custom<Json>();
export const jsonObject = z.record(z.string(), json) satisfies z.ZodType<JsonObject>;

const line = z.string().regex(/^[^\r\n]*$/, 'a header holds one line');

/** Stands for a stored secret, which the executor puts in its place, after `prefix`. */
const credentialRef = z.strictObject({ credential: name, prefix: line.optional() });
export type CredentialRef = z.output<typeof credentialRef>;

export const variables = z.record(
  z.string().regex(/^[^=]+$/, 'is not a variable name'),
  z.union([z.string(), credentialRef]),
);

export const argumentVector = z
  .array(z.string())
  .refine((words) => Boolean(words[0]), 'must start with a program');

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
export const headers = z.record(
  z.string().regex(HEADER_NAME, 'is not a header name'),
  z.union([line, credentialRef]),
);

/** Headers, or a program's environment. */
export type NamedValues = Record<string, string | CredentialRef>;

/** One of `values`, in any letter case. */
export function choice<const Values extends readonly [string, ...string[]]>(values: Values) {
  const spelled = (value: unknown) =>
    values.find((known) => typeof value === 'string' && known.toLowerCase() === value.toLowerCase()) ?? value;
  return z.preprocess(spelled, z.enum(values));
}
