import { type GlobalOptions, Remote } from '@/lib/cli/remote';
import { counted, note, print, printJson } from '@/lib/cli/terminal';
import { loadConfigFile } from '@/lib/domain/config/load';
import { runPolicyTests } from '@/lib/domain/config/policy-tests';
import { policyWarnings } from '@/lib/domain/config/warnings';
import { loadParsers, parseCall } from '@/lib/domain/effects/parse-call';
import { compilePolicy } from '@/lib/domain/policy/compile';
import type { AppliedConfig } from '@/lib/services/config/apply-config';
import type { ExportedConfig } from '@/lib/services/config/export-config';
import { WAITS_FOR } from './change';
import { readConfigFile } from './config-file';
import { printForecasts } from './retention';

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
  const { tenant, version, changes, warnings, understaffed, applied, waiting, removes } = await new Remote(
    options,
  ).send<AppliedConfig>('POST', '/config', body);

  for (const warning of warnings) note(`warning: ${warning}`);
  if (understaffed.length > 0)
    note(
      `warning: too few people may approve ${understaffed.join(', ')}. Add approvers with "trisluice user add".`,
    );
  for (const change of changes) print(change);
  printForecasts(removes);
  if (applied) print(`Applied: ${tenant} is at version ${version}.`);
  else if (waiting)
    print(`Not yet in force: change ${waiting.change_id} waits for ${WAITS_FOR[waiting.waits_for]}.`);
  else if (changes.length === 0) print(`No changes: ${tenant} is at version ${version}.`);
  else print(`Dry run: ${counted(changes.length, 'change')} to ${tenant}, not applied.`);
}

export async function check(file: string): Promise<void> {
  const { config, tests, errorFor } = loadConfigFile(await readConfigFile(file), file);
  printJson(config);
  for (const warning of policyWarnings(compilePolicy(config, {}))) note(`warning: ${warning}`);
  if (tests.length === 0) return;
  await loadParsers();
  const failures = runPolicyTests(config, tests, { now: Date.now(), parse: parseCall });
  if (failures.length > 0) throw errorFor(failures);
  note(`${counted(tests.length, 'test')} passed.`);
}

export async function exportConfig(options: GlobalOptions): Promise<void> {
  const { text } = await new Remote(options).send<ExportedConfig>('GET', '/config');
  // A file must apply again unchanged, so only a terminal gets the escapes.
  if (process.stdout.isTTY) text.trimEnd().split('\n').forEach(print);
  else process.stdout.write(text);
}
