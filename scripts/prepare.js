import { resolve } from 'node:path';
import { buildAll } from './support/build-steps.js';
import { exitWith, ROOT } from './support/run.js';

// npm also runs this after a plain install in a checkout, which need not wait for a build.
const { npm_command, INIT_CWD = '' } = process.env;
const forCheckout =
  ['ci', 'install'].includes(npm_command) && `${resolve(INIT_CWD)}/`.startsWith(`${resolve(ROOT)}/`);
if (!forCheckout) await buildAll().catch(exitWith);
