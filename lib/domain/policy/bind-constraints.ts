import { isJsonObject, type Json, type JsonObject } from '@/lib/core/json';
import type { Constraint, Tool } from '@/lib/domain/config/schema';

export interface Binding {
  constraints: Map<string, Constraint>;
  /** The keys of `param_constraints` that could not be bound. */
  problems: { key: string; message: string; unbound?: true }[];
}

/** A schema, and those that it brings in for the same value. */
function branchesOf(schema: Json | undefined, root: JsonObject, seen = new Set<JsonObject>()): JsonObject[] {
  if (!isJsonObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const { $ref, allOf, anyOf, oneOf, then, else: otherwise } = schema;
  const pointer = typeof $ref === 'string' && $ref.startsWith('#/') ? $ref.split('/').slice(1) : undefined;
  const referred = pointer?.reduce<Json | undefined>(
    (at, key) => (isJsonObject(at) ? at[key] : undefined),
    root,
  );
  const others = [referred, allOf, anyOf, oneOf, then, otherwise].flat();
  return [schema, ...others.flatMap((other) => branchesOf(other, root, seen))];
}

/** The parameters that a schema names, each with whether it may be a list. */
export function declaredParams(schema: JsonObject): Map<string, { list: boolean }> {
  const declared = new Map<string, { list: boolean }>();
  for (const { properties } of branchesOf(schema, schema)) {
    for (const [name, property] of Object.entries(isJsonObject(properties) ? properties : {})) {
      const list = branchesOf(property, schema).some(({ type }) => [type].flat().includes('array'));
      declared.set(name, { list: list || Boolean(declared.get(name)?.list) });
    }
  }
  return declared;
}

/** It says nothing of which parameters there are, so no name can be known to be wrong. */
export function isOpen(schema: JsonObject): boolean {
  return (
    schema.additionalProperties !== false && !branchesOf(schema, schema).some(({ properties }) => properties)
  );
}

/** The long form of one entry, and the parameters that it speaks of. `undefined` if it is neither form. */
export function readConstraint(
  key: string,
  value: Tool['param_constraints'][string],
  declared: string[],
): { names: string[]; constraint: Constraint } | undefined {
  const [, form, subject = ''] = /^(max|min|allowed)_(.+)$/s.exec(key) ?? [];
  if (typeof value === 'number') {
    return form === 'max' || form === 'min' ? { names: [subject], constraint: { [form]: value } } : undefined;
  }
  if (!Array.isArray(value)) return { names: [key], constraint: value };
  if (form !== 'allowed') return undefined;
  const singulars = [
    subject.replace(/s$/, ''),
    subject.replace(/(s|x|ch|sh)es$/, '$1'),
    subject.replace(/ies$/, 'y'),
  ];
  const stems = singulars.filter((stem, index) => index === 0 || stem !== subject);
  const binds = (name: string) =>
    name === subject || stems.some((stem) => name === stem || name.endsWith(`_${stem}`));
  return { names: declared.filter(binds), constraint: { one_of: value } };
}

/** Expands the short forms against a schema. Where it is open, any exact name may be bound. */
export function bindConstraints(written: Tool['param_constraints'], schema: JsonObject): Binding {
  const declared = [...declaredParams(schema).keys()];
  const open = isOpen(schema);
  const { constraints, problems }: Binding = { constraints: new Map(), problems: [] };
  for (const [key, value] of Object.entries(written)) {
    const { names = [], constraint = {} } = readConstraint(key, value, declared) ?? {};
    const bound = names.filter((name) => open || declared.includes(name));
    if (bound.length === 0) {
      const known =
        declared.length > 0 ? `the tool has ${declared.join(', ')}` : 'the tool’s schema names none';
      problems.push({ key, message: `binds no parameter (${known})`, unbound: true });
    }
    for (const name of bound) {
      const earlier = constraints.get(name) ?? {};
      const twice = Object.keys(constraint).find((check) => check in earlier);
      if (twice) problems.push({ key, message: `sets "${twice}" of "${name}" a second time` });
      constraints.set(name, { ...earlier, ...constraint });
    }
  }
  return { constraints, problems };
}
