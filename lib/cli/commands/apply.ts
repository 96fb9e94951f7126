import { Remote, type GlobalOptions } from '@/lib/cli/remote';
import { counted, note, print } from '@/lib/cli/terminal';
import type { AppliedConfig } from '@/lib/services/config/apply';
import { WAITS_FOR } from './change';
import { readConfigFile } from './config-file';

export async function apply(
  file: string,
  options: GlobalOptions & { dryRun?: boolean; force?: boolean },
): Promise<void> {
  const body = {
    text: await readConfigFile(file),
    file_name: file,
    dry_run: options.dryRun,
    force: options.force,
  };
  const { tenant, version, changes, warnings, understaffed, applied, waiting } = await new Remote(
    options,
  ).send<AppliedConfig>('POST', '/config', body);

  for (const warning of warnings) note(`warning: ${warning}`);
  if (understaffed.length > 0)
    note(
      `warning: too few people may approve ${understaffed.join(', ')}. Add approvers with "trisluice user add".`,
    );
  for (const change of changes) print(change);
  if (applied) print(`Applied: ${tenant} is at version ${version}.`);
  else if (waiting)
    print(`Not yet in force: change ${waiting.change_id} waits for ${WAITS_FOR[waiting.waits_for]}.`);
  else if (changes.length === 0) print(`No changes: ${tenant} is at version ${version}.`);
  else print(`Dry run: ${counted(changes.length, 'change')} to ${tenant}, not applied.`);
}
