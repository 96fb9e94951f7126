import { buildAll } from './support/build-steps.js';
import { exitWith } from './support/run.js';

await buildAll().catch(exitWith);

// The command runs in this very process, so its arguments and signals need no passing on.
await import('../bin/trisluice.js');
