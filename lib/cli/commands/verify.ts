import { NoServer, Remote, type GlobalOptions } from '@/lib/cli/remote';
import { counted, note, print } from '@/lib/cli/terminal';
import type { VerifyReport } from '@/lib/services/log/verification';

export async function verify(options: GlobalOptions): Promise<void> {
  const { ok, checked, faults, more_faults } = await reportOf(options);
  const counts = [
    counted(checked.streams, 'stream'),
    counted(checked.events, 'event'),
    counted(checked.blobs, 'blob'),
    counted(checked.config_versions, 'configuration version'),
  ].join(', ');
  if (ok) return print(`OK: ${counts}.`);

  for (const { tenant, stream_id, seq, problem } of faults) {
    note(`${tenant} ${stream_id}${seq === undefined ? '' : `, event ${seq}`}: ${problem}`);
  }
  const faulty = `${more_faults ? 'more than ' : ''}${counted(faults.length, 'stream')}`;
  throw new Error(`The log does not verify: there are faults in ${faulty}. Checked ${counts}.`);
}

async function reportOf(options: GlobalOptions): Promise<VerifyReport> {
  try {
    return await new Remote(options).send<VerifyReport>('POST', '/verify');
  } catch (error) {
    if (!(error instanceof NoServer)) throw error;
    const { verifyOffline } = await import('./verify-offline');
    return verifyOffline(error.dataDir, options.tenant);
  }
}
