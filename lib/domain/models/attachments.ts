import { sha256 } from '@/lib/core/hash';
import { isJsonObject, type Json, type JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';

const LEAST_CHARS = 65_536;
const DATA_URL = /^data:[^,]{0,200};base64,/;

/** An image, a sound or a file in base64. */
export const isAttachment = (text: string) =>
  text.length >= LEAST_CHARS && !/[^\w+/=-]/.test(text.replace(DATA_URL, ''));

function byDigest(value: Json): Json {
  if (typeof value === 'string')
    return isAttachment(value) ? `[sent before: ${value.length} characters, sha256 ${sha256(value)}]` : value;
  if (Array.isArray(value)) return value.map(byDigest);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, byDigest(item)]));
}

/** Whether a recorded request has lost attachments to `withoutOldAttachments`. */
export const holdsOnlyDigests = (request: Json) =>
  /(?<!\\)"\[sent before: \d+ characters, sha256 \w{64}\]"/.test(JSON.stringify(request));

const isModels = (item: Json) =>
  isJsonObject(item) && (item.role === 'assistant' || String(item.type).endsWith('_call'));

/**
 * A conversation sends its images again at every turn, and a few would soon fill a run. So a large request is recorded
 * with a digest for each that the model has already answered. Smaller ones stay whole, as older recordings have them.
 */
export function withoutOldAttachments(request: JsonObject, bytes: number): JsonObject {
  const key = Array.isArray(request.messages) ? 'messages' : 'input';
  const items = request[key];
  if (bytes <= LIMITS.bodyBytes || !Array.isArray(items)) return request;
  const answered = items.findLastIndex(isModels);
  return { ...request, [key]: items.map((item, at) => (at < answered ? byDigest(item) : item)) };
}
