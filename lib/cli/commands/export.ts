import { Remote, type GlobalOptions } from '@/lib/cli/remote';
import { print } from '@/lib/cli/terminal';
import type { ExportedConfig } from '@/lib/services/config/export';

export async function exportConfig(options: GlobalOptions): Promise<void> {
  const { text } = await new Remote(options).send<ExportedConfig>('GET', '/config');
  // A file must apply again unchanged, so only a terminal gets the escapes.
  if (process.stdout.isTTY) text.trimEnd().split('\n').forEach(print);
  else process.stdout.write(text);
}
