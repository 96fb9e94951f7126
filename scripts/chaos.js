import { buildAll } from './support/build-steps.js';
import { exitWith } from './support/run.js';

await buildAll().catch(exitWith);
(await import('tsx/esm/api')).register();
await import('../e2e/chaos/main.ts');
