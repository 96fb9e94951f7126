import { canonicalJson } from '@/lib/core/canonical';

/** A server's text need not be well-formed, and so need not have a canonical form. */
export function same(left: unknown, right: unknown): boolean {
  try {
    return canonicalJson([left]) === canonicalJson([right]);
  } catch {
    return JSON.stringify(left) === JSON.stringify(right);
  }
}
