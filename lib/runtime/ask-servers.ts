import { messageOf } from '@/lib/core/errors';
import type { Server } from '@/lib/domain/config/schema';
import type { Definitions } from '@/lib/domain/policy/types';
import type { Gate } from './gate';

export interface ServerAnswers {
  answered: Definitions;
  /** A cause may quote the server's standard error: it is for admins, never for agents. */
  silent: { server: Server; cause: string }[];
}

/** Asks all at once. Never call it inside a transaction. */
export async function askServers(gate: Gate, tenantId: string, servers: Server[]): Promise<ServerAnswers> {
  const answers: ServerAnswers = { answered: {}, silent: [] };
  const ask = async (server: Server) => {
    try {
      answers.answered[server.name] = await gate.executors.listTools(tenantId, server);
    } catch (error) {
      answers.silent.push({ server, cause: messageOf(error) });
    }
  };
  await Promise.all(servers.map(ask));
  return answers;
}
