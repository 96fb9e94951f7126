import { stringify } from 'yaml';
import { prepareFiles } from './files';
import { CONSOLE_URL, post, TENANT } from './operator';
import { addPeople } from './people';

process.stdin.on('end', () => process.exit()).resume();

const files = prepareFiles();
await post('/config', { text: stringify({ tenant: TENANT, ...files.config }), force: true });
const signIns = await addPeople();
const waiting = [await files.start()];

console.log(
  [
    `\nOpen ${CONSOLE_URL} and sign in as one of these:`,
    ...signIns,
    '\nWaiting for you:',
    ...waiting.map((line) => `  ${line}`),
    '\nThe demo is ready. Ctrl-C stops it.',
  ].join('\n'),
);
