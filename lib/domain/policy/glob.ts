/** `*` stands for any run of characters, and `?` for one. */
export function globMatcher(globs: string[]): (name: string) => boolean {
  const patterns = globs.map(
    (glob) => new RegExp(`^${glob.replaceAll('.', '\\.').replaceAll('?', '.').replace(/\*+/g, '.*')}$`),
  );
  return (name) => patterns.some((pattern) => pattern.test(name));
}

export function isGlob(name: string): boolean {
  return /[*?]/.test(name);
}
