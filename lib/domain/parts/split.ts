import { LIMITS } from '@/lib/core/limits';

/** Pieces shorter than the digest that would name them are joined to their like. */
const SHORT_CHARS = 64;
/** A long message is cut about this often, so that one which grows, or gains a mark at its end, shares its start. */
const LONG_CHARS = 2_048;

function endOfString(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let escapes = 0;
    while (json[at - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return at;
  }
  return json.length;
}

/** Around each member of an object and each item of a list, but not within an object that is an item: a message, or a tool. */
function* edgesOf(json: string): Generator<number> {
  const open: string[] = [];
  let itemDepth = Infinity;
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    const isOutside = open.length < itemDepth;
    if (mark === '"') at = endOfString(json, at);
    else if (mark === '[' || mark === '{') {
      if (isOutside && mark === '[') yield at + 1;
      else if (isOutside && open.at(-1) === '[') itemDepth = open.length + 1;
      open.push(mark);
    } else if (mark === ']' || mark === '}') {
      if (isOutside) yield at;
      if (open.length === itemDepth) itemDepth = Infinity;
      open.pop();
    } else if (mark === ',' && isOutside) yield at;
  }
  yield json.length;
}

/** At the end of a line, a block or a word. An image has none of them, and stays in one piece. */
function* breaksIn(json: string, from: number, to: number): Generator<number> {
  for (let at = from + LONG_CHARS; at < to - SHORT_CHARS; at += LONG_CHARS) {
    const ahead = json.slice(at, Math.min(at + LONG_CHARS, to - SHORT_CHARS));
    const found = [ahead.search(/\\n|,\{/), ahead.search(/[ ，。]/)].find((place) => place >= 0);
    if (found !== undefined) yield (at += found);
  }
}

function* cutsOf(json: string): Generator<number> {
  let [cut, edge] = [0, 0];
  for (const next of edgesOf(json)) {
    if (edge > cut && Math.max(edge - cut, next - edge) >= SHORT_CHARS) yield (cut = edge);
    for (cut of breaksIn(json, edge, next)) yield cut;
    edge = next;
  }
}

/**
 * Cuts JSON text into parts that give exactly that text when they are put end to end. The cuts follow its structure, and
 * know no provider, so a message is the same part in every request that holds it.
 */
export function splitJson(json: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const cut of cutsOf(json)) {
    if (cut === json.length || parts.length === LIMITS.requestParts - 1) break;
    parts.push(json.slice(from, cut));
    from = cut;
  }
  return [...parts, json.slice(from)];
}
