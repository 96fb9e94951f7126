import { isGateError } from '@/lib/core/errors';
import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { readInForce } from '@/lib/services/config/in-force';
import { getServer } from './get';
import { listServerTools } from './list-tools';

/** All that a server's page shows. A server that does not answer leaves its pinned tools, and one that was removed nothing. */
export async function viewServer(
  gate: Gate,
  who: Staff,
  name: string,
  { cursor, ask }: { cursor?: string; ask: boolean },
) {
  const { policy } = await readInForce(gate, who);
  if (!policy.config.servers.some((server) => server.name === name)) return undefined;
  const list = (pinned: boolean) => listServerTools(gate, who, name, { pinned, cursor });
  let failure: string | undefined;
  const tools = ask
    ? await list(false).catch((error: unknown) => {
        if (!isGateError(error) || error.code !== 'upstream_failed') throw error;
        failure = error.message;
        return list(true);
      })
    : undefined;
  return { server: await getServer(gate, who, name), tools, failure, contexts: [...policy.contexts.keys()] };
}
