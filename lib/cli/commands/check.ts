import { note, printJson } from '@/lib/cli/terminal';
import { loadConfig } from '@/lib/domain/config/load';
import { policyWarnings } from '@/lib/domain/config/warnings';
import { compilePolicy } from '@/lib/domain/policy/compile';
import { readConfigFile } from './config-file';

export async function check(file: string): Promise<void> {
  const config = loadConfig(await readConfigFile(file), file);
  printJson(config);
  for (const warning of policyWarnings(compilePolicy(config, {}))) note(`warning: ${warning}`);
}
