import { parseArgs } from 'node:util';
import { Trisluice } from 'trisluice/sdk';
import { MENDED_PROMPT, PROMPT, serveCustomer } from './agent';

// Its arguments are what the customer says, turn by turn. A test gives none.
const { values, positionals } = parseArgs({
  options: { mended: { type: 'boolean' } },
  allowPositionals: true,
});
const run = await new Trisluice().openRun({ goal: positionals.shift() });
await serveCustomer(run, values.mended ? MENDED_PROMPT : PROMPT, async () => positionals.shift() ?? null);
