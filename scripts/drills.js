import { buildAll } from './support/build-steps.js';
import { exitWith } from './support/run.js';

await buildAll().catch(exitWith);
process.argv.splice(2, 0, 'drills');
await import('../dist/examples/ops-agent/main.js');
