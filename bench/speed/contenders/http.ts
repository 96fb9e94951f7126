import { Trisluice } from '@/lib/sdk/index';
import { runOfCalls } from '../../sdk-run';
import { startServer } from '../../server';
import { openNode, setUpTenant } from '../../tenant';
import type { Contender, Setting } from '../../workload';

/** The SDK in this process, and the whole server in another. */
export async function start(setting: Setting): Promise<Contender> {
  const node = await openNode(setting);
  const { agents } = await setUpTenant(node.gate).finally(node.close);
  const { url, close } = await startServer(setting);
  const client = new Trisluice({ url, key: agents[0]?.key, retry_seconds: 0 });
  return { steps: (count, tool) => runOfCalls(client, count, tool), close };
}
