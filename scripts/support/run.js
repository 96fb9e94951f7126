import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');

/** TypeScript 7 checks several times as fast. The linters still need the API of the other copy. */
export const TSC = join(ROOT, 'node_modules/typescript-native/bin/tsc');

/** Progress goes to standard error, so that standard output is the product's alone. */
export function say(message) {
  console.error(`> ${message}`);
}

const optionsFor = ({ env = {}, stdin = 'ignore', stdout = 'inherit' } = {}) => ({
  cwd: ROOT,
  stdio: [stdin, stdout, 'inherit'],
  env: {
    ...process.env,
    PATH: [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
    NEXT_TELEMETRY_DISABLED: '1',
    CHECKPOINT_DISABLE: '1',
    ...env,
  },
});

/** Runs a program in the project's folder, with its tools on the PATH. Returns whether it succeeded. */
export function attempt(command, args, options) {
  const { status, error } = spawnSync(command, args, optionsFor(options));
  if (error) console.error(error.message);
  return status === 0;
}

/** The same, while other work goes on. */
export async function attemptAside(command, args) {
  const [status] = await once(spawn(command, args, optionsFor()), 'close');
  return status === 0;
}

/** A step of setting up, without which there is no going on. */
export function must(command, args, env) {
  if (!attempt(command, args, { env, stdout: process.stderr })) {
    throw new Error(`\`${[command, ...args].join(' ')}\` failed.`);
  }
}

/** The tools have already said what went wrong, so a stack trace would only bury it. */
export function exitWith(error) {
  console.error(error.message);
  process.exit(1);
}
