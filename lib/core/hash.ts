import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** The RFC 8785 form. Properties that are `undefined` are left out. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? 'null';
}

/** In lower-case hex. */
export function sha256(text: string): string {
  return hash('sha256', text);
}

export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value));
}
