import type { FieldIssue } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';

export const URL_HOLE = /\{([^{}]+)\}/g;

export function urlHoles(url: string): string[] {
  return Array.from(url.matchAll(URL_HOLE), ([, name = '']) => name);
}

/** Encoding cannot keep an empty value, "." or ".." from leading to another path than the registered one. */
export function urlIssues(url: string, params: JsonObject): FieldIssue[] {
  const inPath = urlHoles(url.replace(/\?.*/s, ''));
  return [...new Set(urlHoles(url))].flatMap((name) => {
    const value = Object.hasOwn(params, name) ? params[name] : undefined;
    if (value === undefined) return [{ path: [name], message: 'is required' }];
    if (typeof value === 'object') return [{ path: [name], message: 'must be text, a number or a boolean' }];
    const moves = inPath.includes(name) && /^\.{0,2}$/.test(String(value));
    return moves ? [{ path: [name], message: 'must not be empty, "." or ".."' }] : [];
  });
}
