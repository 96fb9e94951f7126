import { type JsonObject, listOf, objectOf } from '@/lib/core/json';
import { remembered } from '@/lib/core/remembered';
import { schemasIn, without } from '@/lib/domain/policy/schemas/walk';
import { convertSchema } from './convert-schema';
import type { References } from './references';

/** A converted schema, with its size and the keys that it refers to. */
export interface Part {
  schema: JsonObject;
  chars: number;
  refers: string[];
}

/** Ends the key of a parent as its children inherit it: without the list of those children. */
const INHERITED = '\0base';

export function partOf(schema: JsonObject): Part {
  const refers = schemasIn(schema).flatMap(({ $ref }) => (typeof $ref === 'string' ? $ref : []));
  return { schema, chars: JSON.stringify(schema).length, refers };
}

const convertedOf = remembered<References, Map<string, JsonObject>>(() => new Map());

function convertedAt(key: string, references: References): JsonObject {
  const schemas = convertedOf(references);
  // A chain that leads only to itself would never end at a value.
  references.follow({ $ref: key });
  const schema = schemas.get(key) ?? convertSchema(objectOf(references.target(key)), references);
  schemas.set(key, schema);
  return schema;
}

/** The references that are held against the same value as the schema itself. */
function inPlace({ $ref, allOf, anyOf }: JsonObject): string[] {
  const branches = [...listOf(allOf), ...listOf(anyOf)].map(objectOf);
  return [...(typeof $ref === 'string' ? [$ref] : []), ...branches.flatMap(inPlace)];
}

function leadsTo(from: string, to: string, references: References): boolean {
  const reached = new Set([from]);
  for (const key of reached) for (const next of inPlace(convertedAt(key, references))) reached.add(next);
  return reached.has(to);
}

/** A parent often lists its children while each of them inherits from it, and checking that would never end. */
export function partAt(wanted: string, references: References): Part {
  const key = wanted.replace(INHERITED, '');
  const whole = convertedAt(key, references);
  function unlooped(schema: JsonObject): JsonObject {
    const { $ref, allOf } = schema;
    const loops = typeof $ref === 'string' && leadsTo($ref, key, references);
    return {
      ...schema,
      ...(loops && { $ref: $ref + INHERITED }),
      ...(allOf && {
        allOf: listOf(allOf).map((each) => (typeof each === 'object' ? unlooped(objectOf(each)) : each)),
      }),
    };
  }
  return partOf(unlooped(key === wanted ? whole : without(whole, 'anyOf')));
}
