import { Command } from 'commander';
import { APP_VERSION } from '@/lib/core/version';
import { notEmpty } from './define/arguments';
import { addClientCommands } from './define/clients';
import { addConfigCommands } from './define/config';
import { addCredentialCommands } from './define/credentials';
import { addOversightCommands } from './define/oversight';
import { addPeopleCommands } from './define/people';
import { addProofCommands } from './define/proof';
import { addRetentionCommands } from './define/retention';
import { addServerCommands } from './define/servers';
import { addServingCommands } from './define/serving';

/** Each command imports its module when it runs, so that it loads only the packages that it uses. */
export function createProgram(): Command {
  const program = new Command('trisluice')
    .description('A gate between AI agents and the systems they can damage.')
    .version(APP_VERSION)
    .option('--data <dir>', 'the data folder (or TRISLUICE_DATA)', notEmpty)
    .option('--tenant <name>', 'the tenant, when there are several', notEmpty)
    .configureHelp({ showGlobalOptions: true });
  addServingCommands(program);
  addClientCommands(program);
  addConfigCommands(program);
  addServerCommands(program);
  addCredentialCommands(program);
  addPeopleCommands(program);
  addOversightCommands(program);
  addProofCommands(program);
  addRetentionCommands(program);
  return program;
}
