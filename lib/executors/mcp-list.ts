import { messageOf } from '@/lib/core/errors';
import type { Definitions, UpstreamTool } from '@/lib/domain/policy/types';
import type { Server } from '@/lib/domain/config/schema';
import type { McpConnections } from './mcp-connections';
import { SETUP_TIMEOUT_MS } from './mcp-limits';

export async function listMcpTools(
  connections: McpConnections,
  tenantId: string,
  server: Server,
): Promise<Definitions[string]> {
  const signal = AbortSignal.timeout(SETUP_TIMEOUT_MS);
  try {
    return await connections.use(tenantId, server, signal, async (client) => {
      const listed = await client.listTools(undefined, { signal, cacheMode: 'bypass' });
      const tools = listed.tools.map(
        ({ name, title, description, inputSchema, outputSchema, annotations }) => {
          const kept = { name, title, description, inputSchema, outputSchema, annotations };
          return JSON.parse(JSON.stringify(kept)) as UpstreamTool;
        },
      );
      return { version: client.getServerVersion()?.version ?? 'unknown', tools };
    });
  } catch (error) {
    const why = signal.aborted ? `no answer within ${SETUP_TIMEOUT_MS / 1000} s` : messageOf(error);
    throw new Error(`The MCP server "${server.name}" did not list its tools: ${why}`, { cause: error });
  }
}
