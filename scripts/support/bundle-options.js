/** How the server is bundled. Splitting keeps each dynamic import a chunk, so a command loads only the packages that it uses. */
export const SERVER_BUNDLE = {
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
};

/** Each of these is hundreds of files, which both of the server's threads would find and read one by one. */
const MANY_FILES = /^(@bufbuild\/(cel|cel-spec|protobuf)|es-toolkit|hono|diff)($|\/)/;
const OWN = /^(@|trisluice)\//;

/** For the command line, which is the server too. */
export const CLI_BUNDLE = {
  ...SERVER_BUNDLE,
  packages: 'bundle',
  plugins: [
    {
      name: 'leave-packages-out',
      setup: ({ onResolve }) =>
        onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
          const isBundled = kind === 'entry-point' || OWN.test(path) || MANY_FILES.test(path);
          return isBundled ? undefined : { external: true };
        }),
    },
  ],
};

/** The launcher starts this in a thread, and looks for it beside itself. */
export const STAFF_ENTRY = { staff: 'lib/cli/launch/staff/main.ts' };

/** The hook starts for each use of a tool. As one CommonJS file, a dynamic import in it costs nothing until it is reached. */
export const HOOK_BUNDLE = { ...SERVER_BUNDLE, splitting: false, format: 'cjs', minify: true };
