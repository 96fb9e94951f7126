import type { List } from '@/lib/core/wire';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { pageAfter } from '@/lib/services/tenants/paging';
import { presentServer, type ServerItem } from './present';

export function pageByName<Item extends { name: string }>(
  input: unknown,
  items: Item[],
): Promise<List<Item>> {
  const sorted = items.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const load = async (after: string, take: number) =>
    sorted.filter(({ name }) => name > after).slice(0, take);
  return pageAfter(input, ({ name }: Item) => name, load);
}

export async function listServers(gate: Gate, who: Staff, input: unknown): Promise<List<ServerItem>> {
  authorise(who, 'read_config');
  const { policy } = await gate.authorities.current(who.tenantId);
  const page = await pageByName(input, policy.config.servers);
  return { ...page, items: page.items.map((server) => presentServer(gate, who, policy, server)) };
}
