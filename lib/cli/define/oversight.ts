import { Argument, type Command } from 'commander';
import { AUTONOMY_LEVELS } from '@/lib/core/vocabulary';

export function addOversightCommands(program: Command): void {
  program
    .command('doctor')
    .description('work out the go-live checklist; non-zero if an item fails')
    .option('--json', 'print it as JSON')
    .action(async (_, command) =>
      (await import('@/lib/cli/commands/doctor')).doctor(command.optsWithGlobals()),
    );

  const load = () => import('@/lib/cli/commands/autonomy');
  const autonomy = program
    .command('autonomy')
    .description('see and set how far an agent may use a tool alone');
  autonomy
    .command('list')
    .description('list the agents and tools whose autonomy is lowered')
    .action(async (_, command) => (await load()).list(command.optsWithGlobals()));
  autonomy
    .command('set <context> <agent> <tool>')
    .addArgument(new Argument('<level>').choices(AUTONOMY_LEVELS))
    .description('raise or lower a level, and start its count again')
    .requiredOption('--reason <text>', 'why, for the log')
    .action(async (context, agent, tool, level, _, command) =>
      (await load()).set({ context, agent, tool, level }, command.optsWithGlobals()),
    );
}
