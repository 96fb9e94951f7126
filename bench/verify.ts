import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { atLeast, figure, printTable, type Row } from './report';
import type { Verified } from './verifier';
import type { Store } from './scratch';

const EVENTS_A_SECOND = 50_000;

/** Verifies each store in turn. The row is for the last. */
export async function timeVerifying(stores: Store[]): Promise<{ row: Row; peaksMb: number[] }> {
  const verifier = fileURLToPath(new URL('verifier.js', import.meta.url));
  const results: Verified[] = [];
  for (const { url, dataDir } of stores) {
    const { stdout } = await promisify(execFile)(process.execPath, [verifier, url, dataDir]);
    results.push(JSON.parse(stdout) as Verified);
  }
  printTable(
    ['Events verified', 'A second, chains', 'A second, all of `verify`', 'Peak MB'],
    results.map((one) => [one.events, one.chainsASecond, one.wholeASecond, one.peakMb].map(figure)),
  );
  const ratio = (results.at(-1)?.chainsASecond ?? NaN) / EVENTS_A_SECOND;
  return {
    row: atLeast('Events verified a second, over 50,000', ratio, 1),
    peaksMb: results.map(({ peakMb }) => peakMb),
  };
}
