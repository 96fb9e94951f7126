import { pageAfter } from '@/lib/core/cursor';
import type { List } from '@/lib/core/wire';
import { service } from '@/lib/services/service';
import { presentServer, type ServerItem } from './load-server';

export function pageByName<Item extends { name: string }>(
  input: unknown,
  items: Item[],
): Promise<List<Item>> {
  const sorted = items.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const load = async (after: string, take: number) =>
    sorted.filter(({ name }) => name > after).slice(0, take);
  return pageAfter(input, ({ name }: Item) => name, load);
}

export const listServers = service(
  'read_config',
  async (gate, who, input: unknown): Promise<List<ServerItem>> => {
    const { policy } = await gate.authorities.current(who.tenantId);
    const page = await pageByName(input, policy.config.servers);
    return {
      ...page,
      items: await Promise.all(page.items.map((server) => presentServer(gate, who, policy, server))),
    };
  },
);
