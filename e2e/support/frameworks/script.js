import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { Trisluice } from 'trisluice/sdk';
import { z } from 'zod';

/* What the three drivers share. Each is a program: `node DRIVER TARGET_URL [STATE_FILE]`. With a file, it suspends. */

const [targetUrl, stateFile] = process.argv.slice(2);
export const suspend = stateFile !== undefined;
export const saved = suspend && existsSync(stateFile) ? deserialize(readFileSync(stateFile)) : undefined;
export const save = (state) => writeFileSync(stateFile, serialize(state));
export const run = await new Trisluice().openRun({ run_id: suspend ? 'suspended' : 'waiting' });

export const schema = z.object({ amount: z.number() });
export const NAMES = ['local', 'local_held', 'unlisted'];
export const perform = (name) => async (params) =>
  (await fetch(`${targetUrl}/${name}`, { method: 'POST', body: JSON.stringify(params) })).json();

const call = (name, amount, id = 'call_0') => ({ id, name, args: { amount } });
const TURNS = suspend
  ? [[call('local', 7)], [call('local', 7), call('local_held', 8)]]
  : [
      [call('local', 1, ''), call('local', 1), call('local', 1)],
      [call('local_held', 9_000)],
      [call('local_held', 2)],
      [call('local_held', 300)],
      [call('local_held', 4)],
    ];

/** The scripted model. It has no memory: what it does next follows from the tool results that it is shown. */
export function nextTurn(results, offered) {
  let seen = 0;
  const calls = TURNS.find((turn) => (seen += turn.length) > results.length);
  return calls ? { calls } : { calls: [], text: JSON.stringify({ offered, results }) };
}
