import { isJsonObject, type Json, type JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { parseJsonLeniently } from '@/lib/core/parse-json';
import { jsonObject } from '@/lib/core/wire';
import { withoutOldAttachments } from './attachments';
import { type Endpoint, routeOf } from './endpoints';

/** What an agent sent to one of the proxy's routes. */
export interface ModelRequest {
  endpoint: Endpoint;
  /** The body as it came. A GET has none. */
  text?: string;
  query: Record<string, string>;
  /** What stood for `:model` in the path. */
  model?: string;
}

/** The step that a request is recorded as, and is looked for as in a recording. */
export interface ModelSubject {
  type: 'model' | 'read';
  name: string;
  input: JsonObject;
}

export const bodyOf = ({ text = '{}' }: ModelRequest): JsonObject =>
  parseInput(jsonObject, parseJsonLeniently(text));

export function subjectOf(
  { endpoint, text = '', query, model }: ModelRequest,
  body: JsonObject,
): ModelSubject {
  const input = withoutOldAttachments(body, Buffer.byteLength(text));
  if (endpoint.dialect) return { type: 'model', name: modelNameIn(body), input };
  const asked = endpoint.method === 'GET' ? { ...query, ...(model && { model }) } : input;
  return { type: 'read', name: routeOf(endpoint), input: asked };
}

export function modelNameIn({ model }: JsonObject): string {
  return typeof model === 'string' ? model.replaceAll(/[\p{Cc}\p{Cs}]/gu, '').slice(0, 200) : '';
}

/** Whether the provider holds the earlier turns of a request's conversation, so that the request does not. */
export const continuesStored = (request: Json) =>
  isJsonObject(request) && Boolean(request.previous_response_id ?? request.conversation);
