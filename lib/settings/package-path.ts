import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file that ships with the package, from the sources and from the bundle alike, whatever the working folder. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('trisluice/package.json')), ...parts);
}
