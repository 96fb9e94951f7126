import type { Command } from 'commander';
import { notEmpty, port, seconds } from './arguments';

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
    .command('hook')
    .description('gate Claude Code’s own tools, as its command hook, with TRISLUICE_URL and TRISLUICE_KEY')
    .option(
      '--timeout <seconds>',
      'the hook’s time-out in Claude Code; it denies shortly before',
      seconds,
      600,
    )
    .option(
      '--skip <prefix>',
      'leave alone the tools that already go through the gate',
      notEmpty,
      'mcp__trisluice__',
    )
    .action(async (options) => (await import('@/lib/cli/hook')).hook(options));
  program
    .command('backup <file>')
    .description('write the whole store to a new file; stop the server first if the store is embedded')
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
  program
    .command('mcp')
    .description('bridge a stdio MCP client to a gate, with TRISLUICE_URL and TRISLUICE_KEY')
    .action(async () => (await import('@/lib/cli/mcp-bridge')).bridge());
}
