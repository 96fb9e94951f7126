/** How the server is bundled. Splitting keeps each dynamic import a chunk, so a command loads only the packages that it uses. */
export const SERVER_BUNDLE = {
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
};
