import { hash } from 'node:crypto';
import { canonicalJson } from './canonical';

export { canonicalJson };

/** In lower-case hex. */
export function sha256(text: string): string {
  return hash('sha256', text);
}

export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value));
}
