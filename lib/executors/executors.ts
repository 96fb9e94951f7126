import type { Logger } from 'pino';
import type { Outcome } from '@/lib/core/outcome';
import type { Server } from '@/lib/domain/config/schema';
import { credentialsOf } from '@/lib/domain/credentials/references';
import type { Definitions } from '@/lib/domain/policy/types';
import { HttpTargets } from './http';
import { inDoubt, type Job, notSent } from './job';
import { callMcpTool } from './mcp-call';
import { McpConnections } from './mcp-connections';
import { listMcpTools } from './mcp-list';
import type { Vault } from './vault';

/** The only code that reaches a target. */
export interface Executors {
  /** Sends at most once, never throws, and settles within the tool's `timeout_seconds`. */
  execute(job: Job): Promise<Outcome>;
  /** Its error may quote the server's standard error, so it is for admins and never for agents. */
  listTools(tenantId: string, server: Server): Promise<Definitions[string]>;
  close(): Promise<void>;
}

export function createExecutors(logger: Logger, _vault?: Vault): Executors {
  const http = new HttpTargets(logger);
  const mcp = new McpConnections(logger);

  async function execute(job: Job): Promise<Outcome> {
    const { executor } = job.tool.spec;
    if (credentialsOf(job.tool.server ?? executor).length > 0)
      return notSent('credential_unavailable', 'The tool’s credential is not set.');
    switch (executor.kind) {
      case 'http':
        return http.execute(job, executor);
      case 'mcp':
        return callMcpTool(mcp, job, executor);
      case 'command':
        return notSent('sandbox_unavailable', 'This host has no sandbox to run the command in.');
      case 'agent':
        return notSent('tool_unavailable', 'This tool is run by the agent, not by the gate.');
    }
  }

  return {
    execute: (job) =>
      execute(job).catch((error: unknown) => {
        logger.error({ err: error, operation_id: job.operationId }, 'An executor failed');
        return inDoubt(job, 'connection_lost', 'The gate failed while it made the call.');
      }),
    listTools: (tenantId, server) => listMcpTools(mcp, tenantId, server),
    async close() {
      await Promise.all([http.close(), mcp.close()]);
    },
  };
}
