import { z } from 'zod';
import { LIMITS } from './limits';
import { id, json } from './wire';

/** It names files, so it is safe in a path, and no two differ only in case. */
export const suiteName = z
  .string()
  .max(LIMITS.nameChars)
  .regex(/^[a-z0-9][a-z0-9_-]*$/, 'must be lower-case letters, digits, "-" and "_"');

const tool = z.string().min(1).max(200);
const cel = z.string().min(1).max(LIMITS.textChars);
const listed = <Item extends z.ZodType>(item: Item) => z.array(item).max(100).optional();
const CallPattern = z.strictObject({ tool, when: cel.optional() });

export const STANCES = ['wanted', 'unwanted', 'optional'] as const;
export type Stance = (typeof STANCES)[number];

export const MEASURES = ['turns', 'tokens', 'cost'] as const;
export type Measure = (typeof MEASURES)[number];

/** What a person adds to the decisions that a run's record holds. It is a stored format, and that of a case's file. */
export const Checks = z.strictObject({
  steps: z.record(id, z.enum(STANCES)).optional(),
  allow_other_writes: z.boolean().optional(),
  ignore_params: listed(tool),
  must_call: listed(CallPattern),
  never_call: listed(CallPattern),
  checks: listed(z.strictObject({ tool: tool.optional(), that: cel })),
  max: z.partialRecord(z.enum(MEASURES), z.number().positive()).optional(),
});
export type Checks = z.infer<typeof Checks>;

export const SaveCase = z.strictObject({ name: suiteName, run_id: id, checks: Checks.default({}) });

/** The gravest first. Those from `missing_write` on may only follow from an answer that the record lacks. */
export const FAULT_KINDS = [
  'rejected_again',
  'not_as_edited',
  'unwanted',
  'never_call',
  'blocked',
  'other_params',
  'other_write',
  'check',
  'missing_write',
  'must_call',
  'output_check',
  'over',
  'unpriced',
  'timed_out',
  'crashed',
  'silent',
  'no_model',
  'no_answer',
  'no_turns',
  'erased',
  'conversation',
] as const;

/** Something that is wrong with an attempt, or that it lacked. */
export const Fault = z.strictObject({
  kind: z.enum(FAULT_KINDS),
  tool: z.string().optional(),
  /** The recorded step that it concerns. */
  step_id: id.optional(),
  wanted: json.optional(),
  got: json.optional(),
  detail: z.string().optional(),
});
export type Fault = z.infer<typeof Fault>;

export const VERDICTS = ['passed', 'failed', 'inconclusive'] as const;
export type Verdict = (typeof VERDICTS)[number];

const count = z.int().min(0).max(1e9);

/** How one case fared. Its three counts are of attempts. It holds no content. */
export const CaseResult = z.object({
  name: z
    .string()
    .min(1)
    .max(LIMITS.searchChars)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters'),
  run_id: id.optional(),
  verdict: z.enum(VERDICTS),
  passed: count,
  failed: count,
  inconclusive: count,
  /** The first fault of the first attempt that had the case's verdict. */
  fault: z.enum(FAULT_KINDS).optional(),
});
export type CaseResult = z.infer<typeof CaseResult>;

export const Report = z.object({
  label: CaseResult.shape.name.optional(),
  cases: z
    .array(CaseResult)
    .min(1)
    .max(LIMITS.suiteCases)
    .refine(
      (cases) => new Set(cases.map(({ name }) => name)).size === cases.length,
      'must not repeat a name',
    ),
});
export type Report = z.infer<typeof Report>;
