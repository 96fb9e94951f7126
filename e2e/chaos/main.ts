import { randomInt } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { compact } from 'es-toolkit';
import { messageOf } from '@/lib/core/errors';
import { GUARDS } from './guards';
import { report } from './report';
import { type ChaosOptions, runChaos } from './run';

const atLeast = (least: number) => (text: string) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
};

const { rigs, ...options } = new Command('npm run chaos --')
  .description('Breaks nodes, the database and a target under load, then checks what came of every call.')
  .option(
    '--seed <number>',
    'fixes the calls, the target’s mishaps and the faults',
    atLeast(0),
    randomInt(1e6),
  )
  .option('--calls <number>', 'how many calls to make', atLeast(1), 1_000)
  .option('--faults <number>', 'how many times to kill or pause something', atLeast(0), 10)
  .option('--rigs <number>', 'share the calls and faults among this many stores, side by side', atLeast(1), 1)
  .addOption(
    new Option('--store <store>', 'two nodes, or one').choices(['postgres', 'embedded']).default('postgres'),
  )
  .addOption(
    new Option('--without <guard...>', 'run a copy that lacks these guards').choices(Object.keys(GUARDS)),
  )
  .option('--quick', 'wait neither for lookups of writes that never arrived, nor for the last removals')
  .option('--logs <folder>', 'keep the nodes’ logs there')
  .parse()
  .opts<ChaosOptions & { rigs: number }>();

// Each rig has a few listeners that clean up after it.
process.setMaxListeners(10 * rigs);
// Exiting, unlike dying of the signal, ends the processes that the run started.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));

/** A rig mostly waits for a fault to end, so several get through more faults on the same processors. */
function runRig(index: number) {
  const seed = options.seed + index;
  const share = (total: number) => Math.floor((total + index) / rigs);
  const logs = options.logs && join(options.logs, String(seed));
  if (logs) mkdirSync(logs, { recursive: true });
  const say = (line: string) => console.error(`> Seed ${seed}: ${line}`);
  return runChaos({
    ...options,
    seed,
    calls: share(options.calls),
    faults: share(options.faults),
    logs,
    say,
  }).catch((error: unknown) => void say(messageOf(error)));
}

console.log(`Seed ${options.seed}, on the ${options.store} store`);
const runs = compact(await Promise.all(Array.from({ length: rigs }, async (_, index) => runRig(index))));
if (runs.length > 0) console.log(report(...runs));
const hasFailed = runs.some(({ violations }) => Object.values(violations).flat().length > 0);
if (runs.length < rigs) process.exit(2);
process.exitCode = hasFailed ? 1 : 0;
