import { z } from 'zod';
import { RECORD_TYPES } from './vocabulary';
import { id, json } from './wire';

const count = z.int().min(0).max(1e12);

export const FindRecord = z.strictObject({
  step_id: id,
  type: z.enum(RECORD_TYPES),
  /** The model, or what was read. */
  name: z
    .string()
    .max(200)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters')
    .default(''),
  input: json.optional(),
});

/** What a model's answer used. */
export const Tokens = z.object({
  /** All of the input. The counts of the cache are parts of it. */
  input_tokens: count.optional(),
  output_tokens: count.optional(),
  /** Read from the provider's cache. */
  cached_input_tokens: count.optional(),
  /** Written to the cache, and how many of those are kept for an hour. */
  cache_write_tokens: count.optional(),
  cache_write_1h_tokens: count.optional(),
});
export type Tokens = z.infer<typeof Tokens>;
export const TOKEN_COUNTS = Tokens.keyof().options;

export const AddRecord = FindRecord.extend({
  output: json.optional(),
  /** `output` describes an error. */
  failed: z.boolean().optional(),
  ...Tokens.shape,
  duration_ms: count.optional(),
});

export const Recorded = z.object({
  run_id: id,
  step_id: id,
  /** `absent`: do the work, then record it. */
  status: z.enum(['succeeded', 'failed', 'absent']),
  output: json.optional(),
});
export type Recorded = z.infer<typeof Recorded>;

export const Resumption = z.object({
  goal: z.string().optional(),
  /** As it was given when the run, or the one that it forked from, first opened. */
  step_salt: z.string().optional(),
  /** Step ids, in the order that the agent saw them finish. */
  order: z.array(z.string()),
  /** The latest record of the agent's own state. */
  state: z.object({ step_id: id, output: json.optional() }).optional(),
});
export type Resumption = z.infer<typeof Resumption>;
