import { z } from 'zod';
import { routes } from '@/lib/api/routes/all';
import { INCIDENT_PARTS } from '@/lib/core/wire-incidents';
import { configSchema } from '@/lib/domain/config/schema';

export interface Bound {
  /** A list's items are at 0, and a record's values at `*`. */
  path: (string | number)[];
  keyword: string;
  most: number;
  /** The field's JSON Schema. */
  field: ReturnType<typeof JSON.parse>;
  /** The constant members that choose its branch of a union. */
  when: Record<string, unknown>;
}

/** A whole number has these bounds by its type alone. */
const OF_THE_TYPE = [Number.MAX_SAFE_INTEGER, 2 ** 31 - 1];

function boundsIn(field, path = [], when = {}): Bound[] {
  if (!field || typeof field !== 'object') return [];
  const members = Object.entries(field.properties ?? {});
  const constants = Object.fromEntries(
    members.flatMap(([name, member]) => (member.const ? [[name, member.const]] : [])),
  );
  return [
    ...['maxLength', 'maxItems', 'maximum']
      .filter((keyword) => keyword in field && !field.prefixItems && !OF_THE_TYPE.includes(field[keyword]))
      .map((keyword) => ({ path, keyword, most: field[keyword], field, when })),
    ...members.flatMap(([name, member]) => boundsIn(member, [...path, name], { ...when, ...constants })),
    ...(field.oneOf ?? field.anyOf ?? []).flatMap((branch) => boundsIn(branch, path, when)),
    ...boundsIn(field.items, [...path, 0], when),
    ...(field.prefixItems ?? []).flatMap((item, at) => boundsIn(item, [...path, at], when)),
    ...boundsIn(field.additionalProperties, [...path, '*'], when),
  ];
}

const boundsOf = (schema, path?, when?) =>
  boundsIn(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), path, when);

export const nameOf = ({ path }: Bound) =>
  path
    .map((part) => (typeof part === 'number' ? '[]' : `.${part}`))
    .join('')
    .slice(1);

/** The upper bounds that each route's schema declares. */
export const ROUTE_BOUNDS: [route: string, bounds: Bound[]][] = routes
  .map(({ method, path, input }) => {
    const parts = path === '/runs/:run/incident' ? Object.entries(INCIDENT_PARTS) : [];
    const ofParts = parts.flatMap(([part, schema]) => boundsOf(schema, ['content'], { part }));
    return [`${method} ${path}`, [...(input ? boundsOf(input) : []), ...ofParts]];
  })
  .filter(([, bounds]) => bounds.length > 0);

/** Those on the numbers of a configuration. Its only others are on names. */
export const CONFIG_BOUNDS = boundsOf(configSchema).filter(({ keyword }) => keyword === 'maximum');
