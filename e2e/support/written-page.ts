import { format, resolveConfig } from 'prettier';
import { expect } from 'vitest';
import { packagePath } from '@/lib/settings/package-path';

export const table = (head, ...rows) =>
  [head, head.map(() => '-'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** The page holds this Markdown, formatted. With `-u`, the test writes it. */
export async function expectPage(path: string, text: string) {
  const filepath = packagePath(path);
  await expect(await format(text, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(
    filepath,
  );
}
