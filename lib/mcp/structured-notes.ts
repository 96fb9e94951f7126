import { isJsonObject, type Json, type JsonObject } from '@/lib/core/json';
import { remembered } from '@/lib/core/remembered';
import { hasPortablePatterns, listedSchema } from './listed-schema';

/* Some clients show their model only the structured content when there is any, so the gate's notes go there too. */

const NOTES = '_trisluice';
const NOTES_SCHEMA = {
  type: 'array',
  items: { type: 'string' },
  description: 'What the gate has to say about this call, such as that a person edited it.',
};

const withRoomForNotes = remembered((schema: JsonObject) => {
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const withRoom = { ...schema, properties: { ...properties, [NOTES]: NOTES_SCHEMA } };
  return hasPortablePatterns(schema) ? listedSchema(withRoom) : undefined;
});

/** The tool's output schema, with room for the notes. To a 2025 client, structured content is always an object. */
export function promisedSchema(schema: JsonObject | undefined): JsonObject | undefined {
  return schema?.type === 'object' ? withRoomForNotes(schema) : undefined;
}

/** They come first, since a client may cut a long result. A gate behind this one keeps its own. */
export function withNotes(structured: Json, notes: string[]): Json {
  if (notes.length === 0 || !isJsonObject(structured)) return structured;
  const { [NOTES]: earlier = [], ...rest } = structured;
  return { [NOTES]: [...notes, ...[earlier].flat()], ...rest };
}
