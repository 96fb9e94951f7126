import type { JsonObject } from '@/lib/core/json';
import { asText } from '@/lib/domain/policy/template';

const HOLE = /\{([^{}]+)\}/g;
const PARTS = /^(?<origin>[^/]*\/\/[^/?#]*)(?<path>[^?#]*)(?:\?(?<query>[^#]*))?/;
/** What a server would resolve to another place than the registration names. */
const MOVES_THE_PATH = /^(\.|%2e){0,2}$/i;

/** Parameters that cannot go into the URL. The message is fit for the agent. */
export class UrlError extends Error {}

/** Fills the holes. With `asQuery`, the parameters that fill no hole go into the query. */
export function fillUrl(template: string, params: JsonObject, asQuery: boolean): URL {
  const { origin = '', path = '', query = '' } = PARTS.exec(template)?.groups ?? {};
  const used = new Set<string>();

  const fill = (part: string) =>
    part.replace(HOLE, (_hole, name: string) => {
      const value = Object.hasOwn(params, name) ? params[name] : undefined;
      if (value === undefined || typeof value === 'object') {
        throw new UrlError(`The parameter "${name}" must be a string, a number or a boolean.`);
      }
      used.add(name);
      return encodeURIComponent(value);
    });

  const segments = path.split('/').map((segment) => {
    const filled = fill(segment);
    if (filled === segment || !MOVES_THE_PATH.test(filled)) return filled;
    const names = [...segment.matchAll(HOLE)].map(([, name]) => `"${name}"`).join(' and ');
    throw new UrlError(`The parameter ${names} must not be empty, "." or "..".`);
  });

  const pairs = query === '' ? [] : [fill(query)];
  const fixed = new URLSearchParams(pairs[0]);
  for (const [name, value] of asQuery ? Object.entries(params) : []) {
    if (used.has(name)) continue;
    if (fixed.has(name)) throw new UrlError(`The tool sets "${name}" itself. Leave that parameter out.`);
    for (const item of Array.isArray(value) ? value : [value]) {
      pairs.push(`${encodeURIComponent(name)}=${encodeURIComponent(asText(item))}`);
    }
  }
  return new URL(`${origin}${segments.join('/')}${pairs.length > 0 ? '?' : ''}${pairs.join('&')}`);
}
