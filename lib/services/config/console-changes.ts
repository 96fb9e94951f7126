import { GateError } from '@/lib/core/errors';
import type { Transaction } from '@/lib/db/database';
import { editsBetween, entryOf, type Setup } from '@/lib/domain/change/edits';
import { same } from '@/lib/domain/change/same';
import { readConfigVersion, type StoredConfig } from '@/lib/log/config-versions';

/** Whether the console has changed anything since the last `apply`. Refuses a file that would undo it, unless `force`. */
export async function checkConsoleChanges(
  tx: Transaction,
  current: StoredConfig,
  file: Setup,
  force: boolean,
): Promise<boolean> {
  const tenant_id = current.config.tenant;
  const applied = await tx.configVersion.aggregate({
    where: { tenant_id, source: 'apply' },
    _max: { version: true },
  });
  const lastApplied = await readConfigVersion(tx, tenant_id, applied._max.version ?? 0);
  const edits = editsBetween(lastApplied, current).filter(({ kind }) => kind !== 'definitions');
  const undone = edits.filter(({ kind, name, after }) => !same(after, entryOf(file, kind, name)));
  if (undone.length === 0 || force) return edits.length > 0;

  const names = undone.map(({ kind, name }) => `${kind} ${name}`).join(', ');
  const message = `The file would overwrite what was changed in the console since the last apply: ${names}. Bring it up to date with "trisluice export", or use --force.`;
  throw new GateError('config_conflict', message, {
    conflicts: undone.map(({ kind, name }) => ({ kind, name })),
  });
}
