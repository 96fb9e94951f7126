import { omit } from 'es-toolkit';
import { LIMITS } from '@/lib/core/limits';
import type { Report } from '@/lib/core/wire-suites';
import type { Remote } from '@/lib/cli/remote';
import { note } from '@/lib/cli/terminal';
import { suitePath } from './cases';
import type { Evaluated } from './present';

const FAULTS_SENT = 100;

const fits = (body: object) => Buffer.byteLength(JSON.stringify(body)) <= LIMITS.bodyBytes;

/** The counts go first. Then each case that did not pass sends what one of its attempts did. It gives the report's address. */
export async function sendReport(
  remote: Remote,
  suite: string,
  report: Report,
  all: Evaluated[],
): Promise<string> {
  const { number, url } = await remote.send<{ number: number; url: string }>(
    'POST',
    `${suitePath(suite)}/reports`,
    report,
  );
  for (const { result, shown } of all) {
    if (result.verdict === 'passed') continue;
    const whole = { name: result.name, faults: shown.faults.slice(0, FAULTS_SENT), side: shown.side };
    const body = [whole, omit(whole, ['side'])].find(fits);
    if (body !== whole) note(`What the agent did in ${result.name} is too large to send.`);
    if (body) await remote.send('POST', `${suitePath(suite)}/reports/${number}/attempts`, body);
  }
  return url;
}
