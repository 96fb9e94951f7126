import { Argument, Command, InvalidArgumentError } from 'commander';
import { APP_VERSION } from '@/lib/core/version';
import { ROLES, STOP_SCOPES } from '@/lib/core/vocabulary';

/** Each command imports its module when it runs, so that it loads only the packages that it uses. */
export function createProgram(): Command {
  const program = new Command('trisluice')
    .description('A gate between AI agents and the systems they can damage.')
    .version(APP_VERSION)
    .option('--data <dir>', 'the data folder (or TRISLUICE_DATA)', notEmpty)
    .option('--tenant <name>', 'the tenant, when there are several', notEmpty)
    .configureHelp({ showGlobalOptions: true });
  addServerCommands(program);
  addConfigCommands(program);
  addUserCommands(program.command('user').description('manage the people of a tenant'));
  addTokenCommands(program.command('token').description('manage people’s API tokens'));
  addKeyCommands(program.command('key').description('manage agents’ keys'));
  addChangeCommands(program.command('change').description('review changes that wait for a second word'));
  addStopCommands(program.command('stop').description('stop an agent, a tool or the tenant'));
  program
    .command('tenant')
    .description('see the tenants')
    .command('list')
    .description('list the tenants')
    .action(async (_, command) => (await import('./commands/tenant')).list(command.optsWithGlobals()));
  program
    .command('verify')
    .description('check every chain of the log, with or without a running server')
    .action(async (_, command) => (await import('./commands/verify')).verify(command.optsWithGlobals()));
  return program;
}

function addServerCommands(program: Command): void {
  const server = (name: string) =>
    program
      .command(name)
      .option('--port <number>', 'the port to listen on; 0 takes any free one (default: 7420)', port)
      .option('--host <host>', 'the address to listen on (default: 127.0.0.1)', notEmpty)
      .option('--public-url <url>', 'where people reach the console (or TRISLUICE_PUBLIC_URL)');
  server('serve')
    .description('run the console, the API and the workers')
    .action(async (_, command) => void (await (await import('./serve')).serve(command.optsWithGlobals())));
  server('demo')
    .description('the same, with the examples running')
    .action(async (_, command) => void (await (await import('./demo')).demo(command.optsWithGlobals())));
  program
    .command('mcp')
    .description('bridge a stdio MCP client to a gate, with TRISLUICE_URL and TRISLUICE_KEY')
    .action(async () => (await import('./mcp-bridge')).bridge());
}

function addConfigCommands(program: Command): void {
  program
    .command('check <file>')
    .description('validate a configuration with no server, and print it expanded, as JSON')
    .action(async (file) => (await import('./commands/check')).check(file));
  program
    .command('apply <file>')
    .description('make the tenant’s configuration match the file')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--force', 'overwrite what was changed in the console since the last apply')
    .action(async (file, _, command) =>
      (await import('./commands/apply')).apply(file, command.optsWithGlobals()),
    );
  program
    .command('backtest <file>')
    .description('run recorded calls through the file, and show which verdicts would change')
    .action(async (file, _, command) =>
      (await import('./commands/backtest')).backtest(file, command.optsWithGlobals()),
    );
  program
    .command('export')
    .description('print the tenant’s configuration as YAML')
    .action(async (_, command) =>
      (await import('./commands/export')).exportConfig(command.optsWithGlobals()),
    );
}

function addUserCommands(user: Command): void {
  const load = () => import('./commands/user');
  user
    .command('add <email>')
    .description('add a person, or replace their roles and groups')
    .requiredOption('--role <roles>', `one or more of ${ROLES.join(',')}`, commaList)
    .option('--group <groups>', 'approver groups, separated by commas', commaList)
    .option('--password-stdin', 'read the password from standard input; otherwise a new user’s is generated')
    .action(async (email, _, command) => (await load()).add(email, command.optsWithGlobals()));
  user
    .command('list')
    .description('list the people and their roles')
    .action(async (_, command) => (await load()).list(command.optsWithGlobals()));
  user
    .command('remove <email>')
    .description('remove a person, with their tokens and sessions')
    .action(async (email, _, command) => (await load()).remove(email, command.optsWithGlobals()));
  user
    .command('sign-out <email>')
    .description('end all of a person’s console sessions')
    .action(async (email, _, command) => (await load()).signOut(email, command.optsWithGlobals()));
}

function addTokenCommands(token: Command): void {
  const load = () => import('./commands/token');
  token
    .command('create <email>')
    .description('print a new token that acts as this person')
    .action(async (email, _, command) => (await load()).create(email, command.optsWithGlobals()));
  addListAndRevoke(token, load);
}

function addKeyCommands(key: Command): void {
  const load = () => import('./commands/key');
  key
    .command('create <context>')
    .description('print a new key for an agent in this context')
    .requiredOption('--agent <name>', 'the agent’s name, which its runs belong to')
    .option('--owner <email>', 'the person behind the agent, who then cannot approve its calls')
    .action(async (context, _, command) => (await load()).create(context, command.optsWithGlobals()));
  addListAndRevoke(key, load);
}

function addChangeCommands(change: Command): void {
  const load = () => import('./commands/change');
  change
    .command('list')
    .description('list the changes that wait')
    .action(async (_, command) => (await load()).list(command.optsWithGlobals()));
  const descriptions = {
    show: 'print a change’s diff and backtest',
    confirm: 'put a change in force',
    reject: 'reject a change, or withdraw your own',
  };
  for (const verb of ['show', 'confirm', 'reject'] as const) {
    change
      .command(`${verb} <id>`)
      .description(descriptions[verb])
      .action(async (id, _, command) => (await load())[verb](id, command.optsWithGlobals()));
  }
}

function addStopCommands(stop: Command): void {
  const load = () => import('./commands/stop');
  const onSwitch = (name: string) =>
    stop
      .command(name)
      .addArgument(new Argument('<scope>').choices(STOP_SCOPES))
      .argument('[name]', 'the agent or the tool');
  onSwitch('set')
    .description('block new calls, and hold back those that are approved but not yet sent')
    .requiredOption('--reason <text>', 'why, for the log')
    .action(async (scope, name, _, command) =>
      (await load()).set({ scope, name }, command.optsWithGlobals()),
    );
  onSwitch('lift')
    .description('let calls pass again')
    .action(async (scope, name, _, command) =>
      (await load()).lift({ scope, name }, command.optsWithGlobals()),
    );
  stop
    .command('list')
    .description('list the switches that are on')
    .action(async (_, command) => (await load()).list(command.optsWithGlobals()));
}

function addListAndRevoke(
  parent: Command,
  load: () => Promise<Pick<typeof import('./commands/key'), 'list' | 'revoke'>>,
): void {
  parent
    .command('list')
    .description(`list the ${parent.name()}s, without their secrets`)
    .action(async (_, command) => (await load()).list(command.optsWithGlobals()));
  parent
    .command('revoke <id>')
    .description(`revoke a ${parent.name()}, from the next request on`)
    .action(async (id, _, command) => (await load()).revoke(id, command.optsWithGlobals()));
}

function port(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

// An unset shell variable must not mean the working folder, the only tenant or every interface.
function notEmpty(value: string): string {
  if (value) return value;
  throw new InvalidArgumentError('It must not be empty.');
}

function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())].filter(Boolean);
}
