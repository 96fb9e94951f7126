import { digestOf } from '@/lib/core/hash';
import type { Transaction } from '@/lib/db/database';
import type { AdminEvent, Review } from '@/lib/domain/admin-events';
import type { Config } from '@/lib/domain/config/schema';
import type { Definitions } from '@/lib/domain/policy/types';

export type ConfigSource = 'apply' | 'console' | 'discovery';

export interface StoredConfig {
  version: number;
  config: Config;
  definitions: Definitions;
}

/** The version in force, or `undefined` if there is no such tenant. Version 0 is empty. */
export async function readConfig(tx: Transaction, tenant_id: string): Promise<StoredConfig | undefined> {
  const tenant = await tx.tenant.findUnique({ where: { id: tenant_id } });
  if (!tenant) return undefined;
  return readConfigVersion(tx, tenant_id, tenant.config_version);
}

export async function readConfigVersion(
  tx: Transaction,
  tenant_id: string,
  version: number,
): Promise<StoredConfig> {
  if (version === 0) return emptyConfig(tenant_id);
  const row = await tx.configVersion.findUniqueOrThrow({
    where: { tenant_id_version: { tenant_id, version } },
  });
  return {
    version,
    config: JSON.parse(row.config) as Config,
    definitions: JSON.parse(row.definitions) as Definitions,
  };
}

export function emptyConfig(tenant: string): StoredConfig {
  return { version: 0, config: { tenant, servers: [], tools: [], contexts: [] }, definitions: {} };
}

/** Call it inside `changeTenant`, and return the event from there. */
export async function storeConfig(
  tx: Transaction,
  { version, ...stored }: StoredConfig,
  {
    source,
    actor,
    now,
    changes,
    review,
  }: { source: ConfigSource; actor: string; now: Date; changes: string[]; review?: Review },
): Promise<AdminEvent> {
  const tenant_id = stored.config.tenant;
  const config = JSON.stringify(stored.config);
  const definitions = JSON.stringify(stored.definitions);
  // Over the two texts as they are stored, so that the log vouches for the row byte for byte.
  const digest = digestOf({ config, definitions });
  await tx.configVersion.create({
    data: { tenant_id, version, config, definitions, digest, source, actor, created_at: now },
  });
  await tx.tenant.update({ where: { id: tenant_id }, data: { config_version: version } });
  await tx.retentionSweep.deleteMany({ where: { tenant_id } });
  if (stored.config.retention) await tx.retentionSweep.create({ data: { tenant_id, due_at: now } });
  return { event_type: 'config_changed', payload: { version, digest, source, changes, review } };
}
