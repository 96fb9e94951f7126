import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';

export const CONTEXT = 'inventory_agent_prod';
export const EXAMPLE_GOAL = 'Move the overstock from warehouse A to B';

export interface InventoryConfig {
  tenant: string;
  tools: { tool: string; [key: string]: unknown }[];
  contexts: { name: string; network_egress: { allow: string[] }; [key: string]: unknown }[];
}

const SOURCE = 'current.warehouses[params.from_warehouse]';
const ROOM = 'current.warehouses[params.to_warehouse].room';

/** The gate reads the stock itself, so the approver need not take the agent's word for it. */
const TRANSFER_TARGET = {
  read: { tool: 'query_bi_metrics', params: { sku: 'params.sku' } },
  version: `[${SOURCE}.on_hand, ${ROOM}]`,
  warnings: [
    { when: `params.quantity > ${ROOM}`, message: 'The receiving warehouse has no room for this.' },
    { when: `params.quantity >= ${SOURCE}.on_hand`, message: 'This empties the sending warehouse.' },
  ],
  summary: [
    `{{params.quantity > ${ROOM} ? "This does not fit" : "This fits"}}: {{params.to_warehouse}} has room for {{${ROOM}}}`,
    `{{params.from_warehouse}} holds {{${SOURCE}.on_hand}}, of which {{${SOURCE}.overstock}} is overstock`,
  ],
};

/** `inventory.yaml`, with the ERP at `erpHost` in place of the file's fixed port. */
export function inventoryYaml(erpHost: string): string {
  const root = dirname(createRequire(import.meta.url).resolve('trisluice/package.json'));
  return readFileSync(join(root, 'examples/inventory/inventory.yaml'), 'utf8').replaceAll(
    '127.0.0.1:4010',
    erpHost,
  );
}

/** The same, with the ERP's live stock on the card, transfers found by their number, and with the agent's address if the console is to start runs. */
export function inventoryConfig(erpHost: string, agentUrl?: string): InventoryConfig {
  const config = parse(inventoryYaml(erpHost)) as InventoryConfig;
  for (const tool of config.tools)
    if (tool.tool === 'create_stock_transfer')
      Object.assign(tool, { target: TRANSFER_TARGET, reference: 'result.transfer_id' });
  for (const context of config.contexts) {
    if (context.name !== CONTEXT || !agentUrl) continue;
    context.start = { url: `${agentUrl}/runs`, example: EXAMPLE_GOAL };
    context.network_egress.allow.push(new URL(agentUrl).host);
  }
  return config;
}
