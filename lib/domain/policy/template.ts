import { parse } from '@bufbuild/cel';
import { LRUCache } from 'lru-cache';
import { isJsonObject, type Json, type JsonObject } from '@/lib/core/json';
import { celValue, type Scope } from './cel';

export type TemplatePart = string | { hole: string };

/** Each try parses the hole from its start. */
const ENDS_TRIED = 100;

const templates = new LRUCache<string, TemplatePart[]>({ max: 20_000, memoMethod: split });

function parses(source: string): boolean {
  try {
    parse(source);
    return true;
  } catch {
    return false;
  }
}

/** An expression may itself hold `}}`, so a hole ends at the first that leaves a whole expression. */
function holeEnd(text: string, start: number): number {
  const first = text.indexOf('}}', start);
  if (first < 0) throw new Error('a "{{" has no closing "}}"');
  for (let end = first, tried = 0; end >= 0 && tried < ENDS_TRIED; tried++) {
    if (parses(text.slice(start, end))) return end;
    end = text.indexOf('}}', end + 1);
  }
  return first;
}

function split(text: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let from = 0;
  for (let open = text.indexOf('{{'); open >= 0; open = text.indexOf('{{', from)) {
    const end = holeEnd(text, open + 2);
    parts.push(text.slice(from, open), { hole: text.slice(open + 2, end).trim() });
    from = end + 2;
  }
  return [...parts, text.slice(from)].filter((part) => part !== '');
}

/** Throws if a hole is not closed. */
export function templateParts(text: string): TemplatePart[] {
  return text.includes('{{') ? templates.memo(text) : [text];
}

export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** What fills a hole is never read as a template again. */
export function renderText(text: string, fill: (hole: string) => Json): string {
  return templateParts(text)
    .map((part) => (typeof part === 'string' ? part : asText(fill(part.hole))))
    .join('');
}

function render(template: Json, scope: Scope): Json {
  if (Array.isArray(template)) return template.map((item) => render(item, scope));
  if (isJsonObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, render(value, scope)]));
  }
  if (typeof template !== 'string') return template;
  const [first, second] = templateParts(template);
  if (typeof first === 'object' && second === undefined) return celValue(first.hole, scope);
  return renderText(template, (hole) => celValue(hole, scope));
}

/** Fills the `{{CEL}}` holes in every string. A lone hole keeps its type. Throws if a hole fails. */
export function renderValue(
  template: Json,
  { params, current }: { params: JsonObject; current?: Json },
): Json {
  return render(template, { params, current });
}
