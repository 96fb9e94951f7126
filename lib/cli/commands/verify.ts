import { readTrust, type TrustOptions } from '@/lib/cli/proof-files';
import { NoServer, Remote, type GlobalOptions } from '@/lib/cli/remote';
import { counted, note, print, progressLine } from '@/lib/cli/terminal';
import type { Progress, VerifyReport } from '@/lib/services/audit/verify/verification';
import { CONSISTENCY_ONLY, verifyFile } from './verify-file';

const KEY_USED = {
  given: 'The seals are signed by a key that you trust.',
  own: 'The seals are signed by this server’s own key. To rule out its operator too, give --seal and --public-key.',
  none: CONSISTENCY_ONLY,
};

export async function verify(file: string | undefined, options: GlobalOptions & TrustOptions): Promise<void> {
  const trust = readTrust(options);
  if (file !== undefined) return verifyFile(file, trust);
  const report = await reportOf(options, {
    seals: trust.seals,
    public_keys: trust.publicKeys,
    signed_tools: trust.signedTools,
  }).finally(() => progressLine(''));
  const { checked, faults } = report;
  const counts = [
    counted(checked.streams, 'stream'),
    counted(checked.events, 'event'),
    counted(checked.blobs, 'blob'),
    counted(checked.config_versions, 'configuration version'),
    counted(checked.snapshots, 'snapshot'),
    counted(checked.seals, 'seal'),
  ].join(', ');
  if (report.ok) {
    print(`OK: ${counts}.`);
    print(KEY_USED[report.trusted_key]);
    if (checked.signed_votes > 0)
      print(`Signed with a confirmed passkey: ${counted(checked.signed_votes, 'approval')}.`);
    if (report.removed_runs)
      print(`Removed by retention, under signed notices: ${counted(report.removed_runs, 'run')}.`);
    if (checked.kept_seals > 0)
      print(
        `The log still holds all that the kept seals held${report.removed_runs ? ', but for those' : ''}.`,
      );
    if (report.unsealed_events > 0) print(`Not sealed yet: ${counted(report.unsealed_events, 'event')}.`);
    return;
  }
  for (const { tenant, stream_id, seq, problem } of faults) {
    note(`${tenant} ${stream_id}${seq === undefined ? '' : `, event ${seq}`}: ${problem}`);
  }
  const faulty = `${report.more_faults ? 'more than ' : ''}${counted(faults.length, 'stream')}`;
  throw new Error(`The log does not verify: there are faults in ${faulty}. Checked ${counts}.`);
}

function show({ stage, checked }: Progress): void {
  progressLine(
    `Checking ${stage}: ${counted(checked.events, 'event')}, ${counted(checked.blobs, 'blob')}, ${counted(checked.seals, 'seal')}`,
  );
}

async function reportOf(options: GlobalOptions, trust: object): Promise<VerifyReport> {
  try {
    return await new Remote(options).follow<VerifyReport, Progress>('/verify?progress=true', trust, show);
  } catch (error) {
    if (!(error instanceof NoServer)) throw error;
    const { verifyOffline } = await import('./verify-offline');
    return verifyOffline(error.dataDir, { ...trust, tenant: options.tenant }, show);
  }
}
