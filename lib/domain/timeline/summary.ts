import type { JsonObject } from '@/lib/core/json';

const LINE_CHARS = 200;
const SHORT_VALUE_CHARS = 80;

export function clip(text: string): string {
  if (text.length <= LINE_CHARS) return text;
  return `${[...text.slice(0, LINE_CHARS)].slice(0, -1).join('')}…`;
}

/** Parameters on one line. Short ones come first, so that a file's content does not push its path out of sight. */
export function summariseParams(params: JsonObject): string {
  const parts = Object.entries(params).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const weight = (part: string) => (part.length > SHORT_VALUE_CHARS || part.includes('\\n') ? 1 : 0);
  return clip(parts.toSorted((a, b) => weight(a) - weight(b)).join(', '));
}
