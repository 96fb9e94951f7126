import { generateClient } from './support/build-steps.js';
import { attempt, exitWith, say } from './support/run.js';

const CHECKS = [
  ['eslint', '--max-warnings=0', '.'],
  ['prettier', '--check', '--log-level=warn', '.'],
  ['next', 'typegen'],
  ['tsc'],
];

await generateClient().catch(exitWith);
for (const [command, ...args] of CHECKS) {
  say([command, ...args].join(' '));
  if (!attempt(command, args)) process.exitCode = 1;
}
