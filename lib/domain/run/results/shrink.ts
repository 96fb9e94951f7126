import type { Json, JsonObject } from '@/lib/core/json';
import { remembered } from '@/lib/core/remembered';
import { Shape } from './shape';

/** A value this short is never cut: it is likely an id or a code, and half of one would mislead. */
const SHORT_CHARS = 120;

const sizeOfWhole = remembered((value: object) => JSON.stringify(value).length);

/** In characters of JSON. */
export function sizeOf(value: Json): number {
  return typeof value === 'object' && value !== null ? sizeOfWhole(value) : JSON.stringify(value).length;
}

/** A place at or just before `at` that splits no surrogate pair. */
export function boundary(text: string, at: number): number {
  return at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

function shrinkText(text: string, budget: number): string {
  const cutAt = (at: number) => `${text.slice(0, at)}…[excerpt: ${text.length - at} more characters]`;
  let kept = Math.min(budget, text.length);
  for (;;) {
    const cut = cutAt(boundary(text, kept));
    const size = sizeOf(cut);
    if (size <= budget || kept === 0) return cut;
    kept = Math.max(0, Math.min(kept - 1, Math.floor((kept * budget) / size)));
  }
}

function shrinkList(items: Json[], shape: Shape, budget: number): Json[] {
  const least = Math.max(shape.minItems, 1);
  const kept: Json[] = [];
  let left = budget - 2;
  for (const [index, item] of items.entries()) {
    if (index >= least && sizeOf(item) >= left) break;
    const part = shrink(item, shape.item(index), Math.floor(left / Math.max(least - index, 1)) - 1);
    kept.push(part);
    left -= sizeOf(part) + 1;
  }
  return kept;
}

/** Small fields come first, so that they stay whole and the large ones share what is left. */
function shrinkObject(object: JsonObject, shape: Shape, budget: number): JsonObject {
  const { required } = shape;
  const fields = Object.entries(object).map(([name, value]) => {
    const label = sizeOf(name) + 2;
    return { name, value, label, size: label + sizeOf(value) };
  });
  const smallest = ({ label, size }: (typeof fields)[number]) => Math.min(size, label + SHORT_CHARS);
  const chosen = fields.filter(({ name }) => required.has(name));
  let spare = chosen.reduce((room, field) => room - smallest(field), budget - 2);
  for (const field of fields.toSorted((a, b) => a.size - b.size)) {
    if (required.has(field.name) || smallest(field) > spare) continue;
    chosen.push(field);
    spare -= smallest(field);
  }

  const kept = new Map<string, Json>();
  for (const [index, field] of chosen.sort((a, b) => a.size - b.size).entries()) {
    const share = smallest(field) + Math.floor(Math.max(spare, 0) / (chosen.length - index));
    const part = shrink(field.value, shape.field(field.name), share - field.label);
    kept.set(field.name, part);
    spare -= field.label + sizeOf(part) - smallest(field);
  }
  return Object.fromEntries(
    fields.flatMap(({ name }) => (kept.has(name) ? [[name, kept.get(name) as Json]] : [])),
  );
}

function shrink(value: Json, shape: Shape, budget: number): Json {
  if (typeof value === 'string')
    return sizeOf(value) <= Math.max(budget, SHORT_CHARS)
      ? value
      : shrinkText(value, Math.max(budget, SHORT_CHARS));
  if (typeof value !== 'object' || value === null || sizeOf(value) <= budget) return value;
  return Array.isArray(value) ? shrinkList(value, shape, budget) : shrinkObject(value, shape, budget);
}

/** The start of long texts and lists, in `budget` characters of JSON. Required fields stay, even past the budget. */
export function excerptOf(value: Json, budget: number, schema?: JsonObject): Json {
  return shrink(value, new Shape(schema), budget);
}
