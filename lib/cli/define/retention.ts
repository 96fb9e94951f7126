import type { Command } from 'commander';
import { notEmpty } from './arguments';

const load = () => import('@/lib/cli/commands/retention');

export function addRetentionCommands(program: Command): void {
  program
    .command('retention')
    .description('show what retention is due to remove, and what it keeps; non-zero if its last sweep failed')
    .action(async (_, command) => (await load()).show(command.optsWithGlobals()));

  const hold = program.command('legal-hold').description('keep a run from retention and from erasure');
  hold
    .command('place <run>')
    .description('keep a run whole until the hold is lifted')
    .requiredOption('--reason <text>', 'why; it stays in the log', notEmpty)
    .action(async (run, _, command) => (await load()).place(run, command.optsWithGlobals()));
  hold
    .command('lift <run>')
    .description('let retention and erasure reach a run again')
    .requiredOption('--reason <text>', 'why; it stays in the log', notEmpty)
    .action(async (run, _, command) => (await load()).lift(run, command.optsWithGlobals()));
  hold
    .command('list')
    .description('list the legal holds')
    .action(async (_, command) => (await load()).list(command.optsWithGlobals()));
}
