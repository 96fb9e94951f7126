import { parseArgs } from 'node:util';
import { buildAll, buildCli } from './support/build-steps.js';
import { exitWith } from './support/run.js';

try {
  const { values } = parseArgs({ options: { cli: { type: 'boolean' } } });
  await (values.cli ? buildCli() : buildAll());
} catch (error) {
  exitWith(error);
}
