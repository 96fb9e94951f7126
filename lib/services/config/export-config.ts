import { maskConfig } from '@/lib/domain/config/mask';
import { configToYaml } from '@/lib/domain/config/to-yaml';
import { can } from '@/lib/domain/permissions';
import { service } from '@/lib/services/service';

export interface ExportedConfig {
  tenant: string;
  version: number;
  /** YAML. */
  text: string;
}

export const exportConfig = service('read_config', async (gate, who): Promise<ExportedConfig> => {
  const { configVersion, policy } = await gate.authorities.current(who.tenantId);
  const { config } = policy;
  const shown = can(who, 'configure') ? config : maskConfig(config);
  return { tenant: who.tenantId, version: configVersion, text: configToYaml(shown) };
});

export type PolicyTexts = Awaited<ReturnType<typeof exportPolicy>>;

export const exportPolicy = service('read_config', async (gate, who) => {
  const { configVersion, policy } = await gate.authorities.current(who.tenantId);
  const { config, definitions } = policy;
  return {
    version: configVersion,
    config: JSON.stringify(maskConfig(config)),
    definitions: JSON.stringify(definitions),
  };
});
