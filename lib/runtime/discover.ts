import { remembered } from '@/lib/core/remembered';
import type { Server } from '@/lib/domain/config/schema';
import { askServers } from './ask-servers';
import { forgetComparison } from './drift-check';
import type { Gate } from './gate';
import { recordListing } from './record-listing';

export const DISCOVERY_PAUSE_MS = 3_000;

interface Attempt {
  done: Promise<void>;
  /** On the gate's clock. Infinite while the attempt lasts, so that callers share it. */
  retryAt: number;
  /** The server has spoken of a change since this began, so another attempt is to follow. */
  followed?: boolean;
}

const attemptsOf = remembered<Gate, Map<string, Attempt>>(() => new Map());
const keyOf = (tenantId: string, server: Server) => `${tenantId} ${server.name}`;

async function discover(gate: Gate, tenantId: string, server: Server): Promise<void> {
  const { answered, silent } = await askServers(gate, tenantId, [server]);
  const [listing] = Object.values(answered);
  if (listing) return recordListing(gate, tenantId, server, listing);
  gate.logger.warn(
    { tenant: tenantId, server: server.name, cause: silent[0]?.cause },
    'A server did not answer',
  );
}

function attempt(gate: Gate, tenantId: string, server: Server): Promise<void> {
  const known = attemptsOf(gate);
  const key = keyOf(tenantId, server);
  const last = known.get(key);
  if (last && gate.clock.now() < last.retryAt) return last.done;

  const next: Attempt = {
    retryAt: Infinity,
    done: discover(gate, tenantId, server)
      .catch((error: unknown) => gate.logger.error({ err: error, tenant: tenantId }, 'Discovery failed'))
      .finally(() => (next.retryAt = gate.clock.now() + DISCOVERY_PAUSE_MS)),
  };
  known.set(key, next);
  return next.done;
}

/** An attempt that began before the news may have missed the change. */
async function attemptAfterNews(gate: Gate, tenantId: string, server: Server): Promise<void> {
  const last = attemptsOf(gate).get(keyOf(tenantId, server));
  if (last) {
    if (last.followed) return;
    last.followed = true;
    await last.done;
    await gate.background.pause(Math.max(0, last.retryAt - gate.clock.now()));
    last.retryAt = 0;
  }
  if (!gate.background.closing) await attempt(gate, tenantId, server);
}

/** A server that says that its tools have changed is compared with its pins at once. Its other news goes to the clients. */
export function hearServers(gate: Gate): void {
  gate.executors.onListChanged((tenantId, server, list) => {
    if (list === 'tools') forgetComparison(gate, tenantId, server);
    if (list !== 'tools') gate.notices.tell('list_changed', tenantId, { server: server.name, list });
    else if (!gate.background.closing)
      void gate.background.run('ask a server', { tenant_id: tenantId }, () =>
        attemptAfterNews(gate, tenantId, server),
      );
  });
}

/** Asks the servers that have yet to define a registered tool. Afterwards the gate's cached authority is current. */
export async function discoverMissing(gate: Gate, tenantId: string): Promise<void> {
  const { policy } = await gate.authorities.current(tenantId);
  const servers = policy.config.servers.filter(({ name }) => policy.undiscovered.includes(name));
  if (servers.length === 0) return;
  await Promise.all(servers.map((server) => attempt(gate, tenantId, server)));
  await gate.authorities.current(tenantId);
}
