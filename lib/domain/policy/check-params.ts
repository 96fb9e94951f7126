import { messageOf, type FieldIssue } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import type { CallCode } from '@/lib/core/vocabulary';
import type { CompiledTool } from './compile-tool';
import type { Refusal } from './types';
import { urlIssues } from './url-holes';

const NAME_CHARS = 128;

/** A name that an agent chose, fit to stand in a sentence. */
export function shown(name: string): string {
  return JSON.stringify(name.length > NAME_CHARS ? `${name.slice(0, NAME_CHARS)}…` : name);
}

function refusal(code: CallCode, lead: string, issues: FieldIssue[]): Refusal | undefined {
  if (issues.length === 0) return undefined;
  const lines = issues.map(
    ({ path, message }) => `${path.length > 0 ? shown(path.join('.')) : 'they'} ${message}`,
  );
  return { code, reason: `${lead}: ${lines.join('; ')}.`, issues };
}

export function unavailable({ spec }: CompiledTool, cause: string): Refusal {
  return { code: 'tool_unavailable', reason: `The tool "${spec.tool}" is unavailable for now: ${cause}.` };
}

/** The schema, the URL's holes, then the constraints. The parameters are never changed. */
export function checkParams(tool: CompiledTool, params: JsonObject): Refusal | undefined {
  const { checks, spec } = tool;
  if ('unavailable' in checks) return unavailable(tool, checks.unavailable);
  const misfit = `The parameters do not fit "${spec.tool}"`;
  try {
    return (
      refusal('invalid_params', misfit, checks.schema(params)) ??
      refusal(
        'invalid_params',
        misfit,
        spec.executor.kind === 'http' ? urlIssues(spec.executor.url, params) : [],
      ) ??
      refusal(
        'constraint_violated',
        'The parameters are outside what policy allows',
        checks.constraints(params),
      )
    );
  } catch (error) {
    return { code: 'invalid_params', reason: `The parameters could not be checked: ${messageOf(error)}.` };
  }
}
