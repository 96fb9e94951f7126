import { messageOf } from '@/lib/core/errors';
import { isJsonObject, type Json, type JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import type { Outcome } from '@/lib/core/outcome';
import { remembered } from '@/lib/core/remembered';
import { answersInMcp } from '@/lib/domain/executors/kinds';
import { weightOf, withBudget } from '@/lib/domain/policy/budget';
import { shown } from '@/lib/domain/policy/check-params';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import { compileSchema } from '@/lib/domain/policy/json-schema';

const REASON_CHARS = 1_000;
/** A result cannot be sent again smaller, so its budget grows with it. */
const STEPS_A_VALUE = 16;

const validatorOf = remembered(compileSchema);

/** How the value fails the schema, if it does. */
export function misfit(schema: JsonObject, value: Json | undefined): string | undefined {
  if (value === undefined) return 'it has no structured content';
  try {
    const validate = validatorOf(schema);
    const issues = withBudget(
      () => validate(value as JsonObject),
      LIMITS.judgingSteps + STEPS_A_VALUE * weightOf(value),
    ).map(({ path, message }) => `${path.length > 0 ? shown(path.join('.')) : 'it'} ${message}`);
    return issues.join('; ') || undefined;
  } catch (error) {
    return `it could not be checked (${messageOf(error)})`;
  }
}

/** The effect has happened, so a result that does not fit is marked, and the call still succeeded. */
export function checkResult(tool: CompiledTool, outcome: Outcome): Outcome {
  const schema = tool.outputSchema;
  if (!schema || outcome.status !== 'succeeded' || outcome.cut) return outcome;
  const result = outcome.resultJson === undefined ? undefined : (JSON.parse(outcome.resultJson) as Json);
  const structured = isJsonObject(result) ? result.structuredContent : undefined;
  const fault = misfit(schema, answersInMcp(tool.spec.executor.kind) ? structured : result);
  if (fault === undefined) return outcome;
  const reason = `Its result does not fit the tool’s output schema: ${fault.slice(0, REASON_CHARS)}. Do not rely on the result, and do not make the call again.`;
  return { ...outcome, code: 'invalid_result', reason };
}
