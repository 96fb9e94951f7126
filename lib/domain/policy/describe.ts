import type { Json, JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { celAmount, celValue, type Scope } from './cel';
import type { CompiledTool } from './compile';
import { asText, renderText } from './template';
import type { CallDescription, PolicyCall, TargetState } from './types';

function attempt<Value>(compute: () => Value): Value | undefined {
  try {
    return compute();
  } catch {
    return undefined;
  }
}

function sentence(template: string, scope: Scope): string {
  return renderText(template, (hole) => {
    const value = attempt(() => celValue(hole, scope));
    return value === undefined ? `⟦${hole}?⟧` : value;
  });
}

/** Those that can be computed, or nothing if none can. */
function valuesOf(
  sources: Record<string, string>,
  compute: (source: string) => Json,
): JsonObject | undefined {
  const entries = Object.entries(sources).flatMap(([name, source]) => {
    return attempt((): [string, Json][] => [[name, compute(source)]]) ?? [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Fit for a `text` column: bounded, and with no NUL. */
export function referenceOf(tool: CompiledTool, call: PolicyCall, result?: Json): string | undefined {
  const { reference } = tool.spec;
  const value =
    reference === undefined ? null : attempt(() => celValue(reference, { ...tool.scopeOf(call), result }));
  if (value === undefined || value === null || value === '') return undefined;
  return asText(value).slice(0, LIMITS.referenceChars).toWellFormed().replaceAll('\0', '\uFFFD');
}

/** Never throws: a hole that fails is marked, and a value that fails is left out. */
export function describeCall(tool: CompiledTool, call: PolicyCall, target?: TargetState): CallDescription {
  const { side_effects, affected_count, suggest, target: registered } = tool.spec;
  const seen = target?.state === 'unreadable' ? undefined : target;
  const scope = { ...tool.scopeOf(call), current: seen?.current };
  const warnings = registered?.warnings?.filter(({ when }) => attempt(() => celValue(when, scope)) !== false);
  const valueOf = (source: string) => celValue(source, scope);
  const summary = seen?.state === 'present' ? (registered?.summary ?? []) : [];
  const optional: Partial<CallDescription> = {
    affected_count:
      affected_count === undefined ? undefined : attempt(() => celAmount(affected_count, scope)),
    reference: referenceOf(tool, call),
    suggested: valuesOf(suggest, valueOf),
    before: seen && valuesOf(registered?.before ?? {}, seen.state === 'absent' ? () => null : valueOf),
    warnings: warnings?.length ? warnings.map(({ message }) => message) : undefined,
    target_summary: summary.length > 0 ? summary.map((template) => sentence(template, scope)) : undefined,
  };
  return {
    side_effects: side_effects.map((template) => sentence(template, scope)),
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
  };
}
