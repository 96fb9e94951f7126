export default {
  // Besides the programs themselves, the files that are started by path.
  entry: [
    'lib/cli/{main,dev,hook/main,launch/staff/main}.ts',
    'lib/sdk/{index,ai,openai-agents,langgraph,bedrock,replay}.ts',
    'lib/db/embedded/worker.js',
    'examples/*/main.ts',
    'examples/shop/server.js',
    'public/service-worker.js',
    'scripts/*.js',
    'scripts/docs/write.ts',
    'bench/{main,hook,shell/main,flags/main,flags/sets/*,eval/main,verifier,speed/worker}.ts',
    'bench/{peers/*,eval/agent,neighbour/loud-server}.js',
    'e2e/chaos/{main,node}.ts',
    'e2e/support/{frameworks/*.js,manual/mine/*.js,end-first-thread.js,mcp-upstream-server.ts,store-writer.ts}',
  ],
  include: ['files', 'dependencies', 'unlisted', 'unresolved', 'exports', 'types', 'cycles'],
  rules: { cycles: 'error', optionalPeerDependencies: 'off' },
  ignoreExportsUsedInFile: { interface: true, type: true },
  // Started as programs.
  ignoreDependencies: [/^@modelcontextprotocol\/(conformance|server-)/, 'typescript-native'],
  // The benchmark's peers have a package.json of their own.
  ignoreIssues: { 'bench/peers/*': ['unlisted'] },
};
