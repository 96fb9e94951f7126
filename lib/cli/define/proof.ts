import type { Command } from 'commander';

export function addProofCommands(program: Command): void {
  program
    .command('verify')
    .description('check every chain of the log, with or without a running server')
    .action(async (_, command) =>
      (await import('@/lib/cli/commands/verify')).verify(command.optsWithGlobals()),
    );
}
