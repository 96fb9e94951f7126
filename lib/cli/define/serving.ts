import type { Command } from 'commander';
import { notEmpty, port } from './arguments';

export function addServingCommands(program: Command): void {
  const server = (name: string) =>
    program
      .command(name)
      .option('--port <number>', 'the port to listen on; 0 takes any free one (default: 7420)', port)
      .option('--host <host>', 'the address to listen on (default: 127.0.0.1)', notEmpty)
      .option('--public-url <url>', 'where people reach the console (or TRISLUICE_PUBLIC_URL)');
  server('serve')
    .description('run the console, the API and the workers')
    .action(
      async (_, command) => void (await (await import('@/lib/cli/serve')).serve(command.optsWithGlobals())),
    );
  server('demo')
    .description('the same, with the examples running')
    .action(
      async (_, command) => void (await (await import('@/lib/cli/demo')).demo(command.optsWithGlobals())),
    );
  program
    .command('backup <file>')
    .description('write the whole store to a new file, as of one moment, while the gate runs or is stopped')
    .option('--without-keys', 'leave out the signing and vault keys')
    .action(async (file, _, command) =>
      (await import('@/lib/cli/backup/backup')).backup(file, command.optsWithGlobals()),
    );
  program
    .command('restore <file>')
    .description('load a backup into a new store, embedded or at DATABASE_URL, with dispatch held')
    .action(async (file, _, command) =>
      (await import('@/lib/cli/backup/restore')).restore(file, command.optsWithGlobals()),
    );
}
