import { messageOf } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { remembered } from '@/lib/core/remembered';
import { compileSchema, schemaErrors } from '@/lib/domain/policy/json-schema';
import type { UpstreamTool } from '@/lib/domain/policy/types';
import { inKnownDialect } from './dialects';
import { withoutSlips } from './slips';
import { rewriteSchema } from './walk';

/** `fault` says why nothing can be checked against it. */
export interface ReadSchema {
  schema: JsonObject;
  fault?: string;
}

function read(written: JsonObject): ReadSchema {
  try {
    const known = inKnownDialect(written);
    const isSound = schemaErrors(known).length === 0;
    const schema = isSound ? known : inKnownDialect(rewriteSchema(written, withoutSlips));
    compileSchema(schema);
    return { schema };
  } catch (error) {
    return { schema: written, fault: messageOf(error) };
  }
}

/** A server's schema, as the gate checks by it and lists it. The pin keeps it as it was written. */
export const readUpstreamSchema = remembered(read);

export function readInputSchema({ inputSchema }: UpstreamTool): ReadSchema {
  const reading = readUpstreamSchema(inputSchema);
  const takesObject = [reading.schema.type ?? 'object'].flat().includes('object');
  return takesObject ? reading : { ...reading, fault: reading.fault ?? 'it does not describe an object' };
}
