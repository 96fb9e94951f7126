import { generateClient } from './support/build-steps.js';
import { attempt, attemptAside, exitWith, say, TSC } from './support/run.js';

const STYLE = [
  ['eslint', '--max-warnings=0', '.'],
  ['prettier', '--check', '--log-level=warn', '.'],
  ['knip', '--no-progress'],
];

await generateClient().catch(exitWith);
say('ESLint, Prettier, Knip and the type checker');
const passed = [attempt('next', ['typegen'])];
const types = attemptAside(process.execPath, [TSC]);
passed.push(...STYLE.map(([command, ...args]) => attempt(command, args)), await types);
if (passed.includes(false)) process.exitCode = 1;
