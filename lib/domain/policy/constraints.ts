import type { FieldIssue } from '@/lib/core/errors';
import { listed } from '@/lib/core/issues';
import type { Json, JsonObject } from '@/lib/core/json';
import type { Constraint } from '@/lib/domain/config/schema';
import { declaredParams } from './bind-constraints';
import { type ConfinedPath, isUnder } from './confinement';
import { ISSUES_SHOWN, type Validator } from './json-schema';
import { compilePattern } from './regex';

/** Says what is wrong with a value, if anything is. */
type Check = (value: Json) => string | undefined;

// A ".." is refused even where it seems to stay inside: after a symbolic link it leads elsewhere.
function underCheck(roots: string[]): Check {
  const wanted = `must be an absolute path under ${roots.join(' or ')}`;
  return (value) => {
    if (typeof value !== 'string' || value.includes('\0')) return wanted;
    if (value.split(/[/\\]/).includes('..')) return `${wanted}, with no ".." in it`;
    return isUnder(value, roots) ? undefined : wanted;
  };
}

function checksOf({ min, max, one_of, pattern, path_under }: Constraint): Check[] {
  const checks: Check[] = [];
  const demand = (holds: (value: Json) => boolean, message: string) =>
    checks.push((value) => (holds(value) ? undefined : message));
  if (min !== undefined) {
    demand((value) => typeof value === 'number' && value >= min, `must be a number of at least ${min}`);
  }
  if (max !== undefined) {
    demand((value) => typeof value === 'number' && value <= max, `must be a number of at most ${max}`);
  }
  if (one_of) {
    const allowed = new Set<Json>(one_of);
    demand((value) => allowed.has(value), `must be one of ${listed(one_of)}`);
  }
  if (pattern !== undefined) {
    const compiled = compilePattern(pattern);
    demand(
      (value) => typeof value === 'string' && compiled.test(value),
      `must be text that matches ${pattern}`,
    );
  }
  if (path_under) checks.push(underCheck([path_under].flat()));
  return checks;
}

function compileOne(name: string, constraint: Constraint, declaredList: boolean): Validator {
  const { max_items, optional } = constraint;
  const checks = checksOf(constraint);
  const judge = (value: Json, path: FieldIssue['path']): FieldIssue[] => {
    const message = checks.map((check) => check(value)).find(Boolean);
    return message ? [{ path, message }] : [];
  };
  return (params) => {
    const value = Object.hasOwn(params, name) ? params[name] : undefined;
    if (value === undefined) return optional ? [] : [{ path: [name], message: 'is required' }];
    if (max_items !== undefined && !(Array.isArray(value) && value.length <= max_items)) {
      return [{ path: [name], message: `must be a list of at most ${max_items} items` }];
    }
    // Where no list is expected one is the wrong type, or [4000, 4000] would pass a maximum of 5000.
    if (!Array.isArray(value) || !(declaredList || max_items !== undefined)) return judge(value, [name]);
    return value.flatMap((item, index) => judge(item, [name, index]));
  };
}

export function compileConstraints(constraints: Map<string, Constraint>, schema: JsonObject): Validator {
  const declared = declaredParams(schema);
  const validators = [...constraints].map(([name, constraint]) =>
    compileOne(name, constraint, declared.get(name)?.list ?? false),
  );
  return (params) => validators.flatMap((validate) => validate(params)).slice(0, ISSUES_SHOWN);
}

/** The paths that `path_under` holds, in parameters that have passed the constraints. */
export function confinedPaths(constraints: Map<string, Constraint>, params: JsonObject): ConfinedPath[] {
  return [...constraints].flatMap(([name, { path_under }]): ConfinedPath[] => {
    if (!path_under || !Object.hasOwn(params, name)) return [];
    const [value, roots] = [params[name] as string | string[], [path_under].flat()];
    if (!Array.isArray(value)) return [{ param: [name], path: value, roots }];
    return value.map((path, index) => ({ param: [name, index], path, roots }));
  });
}
