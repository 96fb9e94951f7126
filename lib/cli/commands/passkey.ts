import { type GlobalOptions, Remote } from '@/lib/cli/remote';
import { note, printTable } from '@/lib/cli/terminal';
import type { PasskeyItem } from '@/lib/services/people/passkeys/list';

export async function list(options: GlobalOptions): Promise<void> {
  const passkeys = await new Remote(options).list<PasskeyItem>('/passkeys');
  passkeys.sort((a, b) => a.created_at.localeCompare(b.created_at));
  printTable(
    ['FINGERPRINT', 'EMAIL', 'NAME', 'STATUS', 'CREATED'],
    passkeys.map(({ id, email, name, status, created_at }) => [id, email, name, status, created_at]),
  );
}

export async function remove(id: string, options: GlobalOptions): Promise<void> {
  await new Remote(options).send('DELETE', `/passkeys/${encodeURIComponent(id)}`);
  note(`Removed ${id}.`);
}
