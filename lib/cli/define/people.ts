import type { Command } from 'commander';
import { ROLES } from '@/lib/core/vocabulary';
import { commaList } from './arguments';

export function addPeopleCommands(program: Command): void {
  addUserCommands(program.command('user').description('manage the people of a tenant'));
  addTokenCommands(program.command('token').description('manage people’s API tokens'));
  addPasskeyCommands(program.command('passkey').description('see and remove people’s passkeys'));
  addKeyCommands(program.command('key').description('manage agents’ keys'));
  program
    .command('tenant')
    .description('see the tenants')
    .command('list')
    .description('list the tenants')
    .action(async (_, command) =>
      (await import('@/lib/cli/commands/tenant')).list(command.optsWithGlobals()),
    );
}

function addUserCommands(user: Command): void {
  const load = () => import('@/lib/cli/commands/user');
  user
    .command('add <email>')
    .description('add a person, or replace their roles and groups')
    .requiredOption('--role <roles>', `one or more of ${ROLES.join(',')}`, commaList)
    .option('--group <groups>', 'approver groups, separated by commas', commaList)
    .option('--password-stdin', 'read the password from standard input; otherwise a new user’s is generated')
    .action(async (email, _, command) => (await load()).add(email, command.optsWithGlobals()));
  user
    .command('invite <email>')
    .description('print a link with which a person joins and chooses their own password')
    .requiredOption('--role <roles>', `one or more of ${ROLES.join(',')}`, commaList)
    .option('--group <groups>', 'approver groups, separated by commas', commaList)
    .action(async (email, _, command) => (await load()).invite(email, command.optsWithGlobals()));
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
  const load = () => import('@/lib/cli/commands/token');
  token
    .command('create [email]')
    .description('print a new token that acts as you, or for the operator as this person')
    .action(async (email, _, command) => (await load()).create(email, command.optsWithGlobals()));
  addListAndRevoke(token, load);
}

function addKeyCommands(key: Command): void {
  const load = () => import('@/lib/cli/commands/key');
  key
    .command('create <context>')
    .description('print a new key for an agent in this context')
    .requiredOption('--agent <name>', 'the agent’s name, which its runs belong to')
    .option('--owner <email>', 'the person behind the agent, who then cannot approve its calls')
    .action(async (context, _, command) => (await load()).create(context, command.optsWithGlobals()));
  addListAndRevoke(key, load);
}

function addListAndRevoke(
  parent: Command,
  load: () => Promise<Pick<typeof import('@/lib/cli/commands/key'), 'list' | 'revoke'>>,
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

function addPasskeyCommands(passkey: Command): void {
  const load = () => import('@/lib/cli/commands/passkey');
  passkey
    .command('list')
    .description('list the passkeys, and which of them sign votes')
    .action(async (_, command) => (await load()).list(command.optsWithGlobals()));
  passkey
    .command('remove <fingerprint>')
    .description('remove a lost passkey, and end the sessions that it opened')
    .action(async (id, _, command) => (await load()).remove(id, command.optsWithGlobals()));
}
