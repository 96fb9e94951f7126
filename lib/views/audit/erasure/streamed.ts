import { isJsonObject, type Json } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import { EventSplitter } from '@/lib/domain/models/event-splitter';

const FEED_CHARS = 65_536;
/** A provider's own fields are far shallower, and a result may be of any depth. */
const DEPTH = 12;

/** What tells apart the answers, blocks and calls whose pieces come mixed. Some servers send an `id` only once, or anew each time. */
const PLACES = ['index', 'output_index', 'content_index', 'summary_index'];
const IDS = ['id', 'item_id', 'toolCallId'];

const isPiece = (value: Json) =>
  isJsonObject(value) &&
  ('delta' in value || 'choices' in value || (typeof value.type === 'string' && /delta/i.test(value.type)));

/** The strings of a stream's pieces, joined field by field. It knows no provider, so it also serves fields that no page shows. */
class Joined {
  private readonly texts = new Map<string, string>();

  add(value: Json | undefined, field = '', place = '', id = '', depth = 0): void {
    if (typeof value === 'string') {
      for (const key of new Set([field, `${field} ${place}`.trim(), `${field} ${place} ${id}`.trim()]))
        this.texts.set(key, (this.texts.get(key) ?? '') + value);
    } else if (depth > DEPTH) return;
    else if (Array.isArray(value)) for (const item of value) this.add(item, field, place, id, depth + 1);
    else if (isJsonObject(value)) {
      const named = (names: string[]) =>
        names.map((name) => (name in value ? `${name}=${JSON.stringify(value[name])}` : '')).join('');
      const [ownPlace, ownId] = [place + named(PLACES), id + named(IDS)];
      for (const [name, member] of Object.entries(value))
        this.add(member, `${field}.${name}`, ownPlace, ownId, depth + 1);
    }
  }

  get all(): Iterable<string> {
    return this.texts.values();
  }
}

function* collect(value: Json | undefined, found: Set<string>, depth: number): Generator<void> {
  if (depth > DEPTH) return;
  const isEvents = typeof value === 'string' && /^data:/m.test(value);
  const isPieces = Array.isArray(value) && value.some(isPiece);
  if (!isEvents && !isPieces) {
    if (typeof value !== 'object' || value === null) return;
    for (const member of Object.values(value)) yield* collect(member, found, depth + 1);
    return;
  }
  const joined = new Joined();
  if (isEvents) {
    const splitter = new EventSplitter();
    for (let from = 0; from < value.length; from += FEED_CHARS) {
      for (const { data } of splitter.feed(value.slice(from, from + FEED_CHARS))) joined.add(data);
      yield;
    }
    joined.add(splitter.end().data);
  } else for (const piece of value as Json[]) yield joined.add(piece);
  for (const text of joined.all) found.add(text);
}

/** The texts that a blob holds only in pieces: as server-sent events, or as an adapter's list of a stream's parts. */
export function* streamedTextsIn(json: string): Generator<void, Set<string>> {
  const found = new Set<string>();
  // A part of a request is no JSON by itself, and gives nothing.
  if (/(?:"|\\n)data:|delta|"choices"/i.test(json)) yield* collect(parseResult(json), found, 0);
  return found;
}
