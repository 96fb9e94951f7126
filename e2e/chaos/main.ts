import { randomInt } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '@/lib/core/errors';
import { GUARDS } from './guards';
import { report } from './report';
import { type ChaosOptions, runChaos } from './run';

const atLeast = (least: number) => (text: string) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
};

const options = new Command('npm run chaos --')
  .description('Breaks nodes, the database and a target under load, then checks what came of every call.')
  .option(
    '--seed <number>',
    'fixes the calls, the target’s mishaps and the faults',
    atLeast(0),
    randomInt(1e6),
  )
  .option('--calls <number>', 'how many calls to make', atLeast(1), 1_000)
  .option('--faults <number>', 'how many times to kill or pause something', atLeast(0), 10)
  .addOption(
    new Option('--store <store>', 'two nodes, or one').choices(['postgres', 'embedded']).default('postgres'),
  )
  .addOption(
    new Option('--without <guard...>', 'run a copy that lacks these guards').choices(Object.keys(GUARDS)),
  )
  .option('--quick', 'do not wait until the gate has given up looking for writes that never arrived')
  .option('--logs <folder>', 'keep the nodes’ logs there')
  .parse()
  .opts<ChaosOptions>();

// Exiting, unlike dying of the signal, ends the processes that the run started.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));

try {
  if (options.logs) mkdirSync(options.logs, { recursive: true });
  console.log(`Seed ${options.seed}, on the ${options.store} store`);
  const run = await runChaos({ ...options, say: (line) => console.error(`> ${line}`) });
  console.log(report(run));
  process.exitCode = Object.values(run.violations).flat().length > 0 ? 1 : 0;
} catch (error) {
  console.error(messageOf(error));
  process.exit(2);
}
