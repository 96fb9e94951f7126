import { stringify } from 'yaml';
import { SAMPLE_CONFIG } from '../history/config';
import { prepareDatabase } from './database';
import { prepareFiles } from './files';
import { prepareInventory } from './inventory';
import { CONSOLE_URL, post, TENANT } from './operator';
import { preparePayments } from './payments';
import { addPeople } from './people';
import { prepareRefunds } from './refunds';
import { prepareShell } from './shell';
import { prepareStream } from './stream';

process.stdin.on('end', () => process.exit()).resume();

const files = prepareFiles();
const inventory = await prepareInventory();
const stream = await prepareStream();
const [database, payments, shell] = [await prepareDatabase(), preparePayments(), prepareShell()];
const refunds = prepareRefunds();
const configs = [
  database.config,
  payments.config,
  shell.config,
  refunds.config,
  inventory.config,
  files.config,
  stream.config,
  SAMPLE_CONFIG,
];
const config = {
  tenant: TENANT,
  servers: files.config.servers,
  tools: configs.flatMap(({ tools }): object[] => tools),
  contexts: configs.flatMap(({ contexts }): object[] => contexts),
};
await post('/config', { text: stringify(config, { aliasDuplicateObjects: false }), force: true });
const signIns = await addPeople();
const waiting = [
  ...(await Promise.all([database.start(), payments.start()])).flat(),
  await shell.start(),
  ...(await inventory.start()),
  await files.start(),
];

console.log(
  [
    `\nOpen ${CONSOLE_URL} and sign in as one of these:`,
    ...signIns,
    '\nWaiting for you:',
    ...waiting.map((line) => `  ${line}`),
    `\n${inventory.about}`,
    'Give it another goal with “Start a run”, under Runs.',
    await refunds.start(),
    await stream.start(),
    `The dashboard has two weeks of sample data: ${CONSOLE_URL}/dashboard`,
    '\nThe demo is ready. Ctrl-C stops it.',
  ].join('\n'),
);
