import type { Logger } from 'pino';
import { messageOf } from '@/lib/core/errors';
import type { Outcome } from '@/lib/core/outcome';
import { serverDestination, toolDestination } from '@/lib/domain/config/credentials/destinations';
import { credentialsOf } from '@/lib/domain/config/credentials/references';
import type { Server } from '@/lib/domain/config/schema';
import type { Executor, ExecutorKind } from '@/lib/domain/executors/kinds';
import type { Definitions } from '@/lib/domain/policy/types';
import type { Caller } from '@/lib/outbound/caller';
import { SignInNeeded } from '@/lib/outbound/connections/bearer';
import type { Connections } from '@/lib/outbound/connections/connections';
import { type Credentials, CredentialSource, type Wanted } from '@/lib/outbound/credentials';
import { HttpClients } from '@/lib/outbound/http';
import { askModel, type ModelJob, type ModelReply } from '@/lib/outbound/models';
import { OAuthTokens } from '@/lib/outbound/oauth';
import { notSent, Refused } from '@/lib/outbound/refused';
import type { Vault } from '@/lib/outbound/vault';
import { Commands } from './command/runner';
import { Diagnostics } from './diagnostics';
import { HttpTargets } from './http/runner';
import { inDoubt, type Job, orAbort, OUT_OF_TIME, type Runner } from './job';
import type { OnListChanged } from './mcp/connection';
import { McpConnections, type ServerState } from './mcp/connections';
import { listMcpTools } from './mcp/list';
import { listMcpOffers, type Offers } from './mcp/offers';
import { callMcpServer, plainRequest, toolCall } from './mcp/runner';
import { ServerAnswers } from './mcp/server-answers';
import { maskOutcome } from './result';

/** The only code that reaches a target. Nothing that it returns, throws or logs holds a credential. */
export interface Executors {
  /** Sends at most once, never throws, and settles within the tool's `timeout_seconds`, or within a lease that it has extended. */
  execute(job: Job): Promise<Outcome>;
  /**
   * With a caller it asks on the connection that the caller's calls use, and with none as an admin. Unless it is
   * `Refused`, its error may quote the server's standard error, so it is for admins and never for agents.
   */
  listTools(tenantId: string, server: Server, caller?: Caller): Promise<Definitions[string]>;
  /** A server that does not answer in time offers nothing, and the log says why. */
  listOffers<List extends keyof Offers>(
    tenantId: string,
    server: Server,
    caller: Caller | 'admin',
    list: List,
  ): Promise<Offers[List]>;
  onListChanged(hear: OnListChanged): void;
  serverState(tenantId: string, server: Server): Promise<ServerState>;
  askModel(job: ModelJob): Promise<ModelReply>;
  close(): Promise<void>;
}

/** Well within a client's patience, so that one silent server does not cost it the others' lists. */
const OFFERS_MS = 15_000;

const ofServer = (server: Server) => ({
  names: credentialsOf(server),
  destination: serverDestination(server),
  server,
});

function needsOf({ tool: { spec, server } }: Job): Pick<Wanted, 'names' | 'destination' | 'server'> {
  if (server) return ofServer(server);
  const names = credentialsOf(spec.executor);
  return names.length > 0 ? { names, destination: toolDestination(spec) } : { names };
}

export function createExecutors(logger: Logger, vault?: Vault, connections?: Connections): Executors {
  const clients = new HttpClients();
  const source = new CredentialSource(vault, new OAuthTokens(clients), connections);
  const answers = new ServerAnswers();
  const diagnostics = new Diagnostics(logger);
  const hearers: OnListChanged[] = [];
  const mcp = new McpConnections(diagnostics, (...change) => hearers.forEach((hear) => hear(...change)));
  const runners: { [Kind in ExecutorKind]: Runner<Executor<Kind>> } = {
    http: new HttpTargets(clients, logger),
    mcp: {
      execute: (job, executor, attempt) => callMcpServer(mcp, job, toolCall(job, executor), attempt),
      close: () => mcp.close(),
    },
    resources: {
      execute: (job, _, attempt) => callMcpServer(mcp, job, plainRequest('resources/read', job), attempt),
    },
    prompts: {
      execute: (job, _, attempt) => callMcpServer(mcp, job, plainRequest('prompts/get', job), attempt),
    },
    sql: { execute: async (...call) => (await import('./sql/runner')).runSql(...call) },
    command: new Commands(diagnostics, vault?.dataDir),
    agent: {
      execute: async () => notSent('tool_unavailable', 'This tool is run by the agent, not by the gate.'),
    },
  };

  async function execute(job: Job): Promise<Outcome> {
    const { tenantId, caller, operationId: operation_id } = job;
    const { executor } = job.tool.spec;
    const runner: Runner<Executor> = runners[executor.kind];
    const timeoutMs = Math.ceil(executor.timeout_seconds * 1000);
    const [signal, endsAt] = [AbortSignal.timeout(timeoutMs), performance.now() + timeoutMs];
    const msLeft = () => Math.max(0, endsAt - performance.now());
    let credentials;
    try {
      credentials = await orAbort(source.fetch({ tenantId, caller, ...needsOf(job) }), signal);
    } catch (error) {
      if (error instanceof Refused) return error.outcome;
      logger.warn({ err: error, operation_id }, 'Credentials could not be fetched');
      return notSent('credential_unavailable', 'The gate could not fetch its credentials in time.');
    }
    if (msLeft() === 0) return OUT_OF_TIME;
    try {
      const outcome = await runner.execute(job, executor, { credentials, signal, msLeft });
      if (outcome.httpStatus === 401) credentials.forgetTokens();
      const masked = maskOutcome(outcome, credentials.mask);
      if (job.tool.server) answers.called(tenantId, job.tool.server, masked);
      return masked;
    } catch (error) {
      logger.error(
        { error: credentials.mask(String((error as Error).stack ?? error)), operation_id },
        'An executor failed',
      );
      return inDoubt(job, 'connection_lost', 'The gate failed while it made the call.');
    }
  }

  return {
    execute,
    askModel: (job) => askModel(clients, source, job),
    async listTools(tenantId, server, given) {
      const caller = given ?? 'admin';
      const list = async () => {
        const credentials = await source.fetch({ tenantId, caller, ...ofServer(server) });
        return answers.listing(
          tenantId,
          server,
          listMcpTools(mcp, { tenantId, server, caller, credentials }),
        );
      };
      // If the owner's account that was used has just lapsed, the next one's is taken.
      return list().catch((error: unknown) =>
        error instanceof SignInNeeded ? list() : Promise.reject(error),
      );
    },
    async listOffers(tenantId, server, caller, list) {
      const signal = AbortSignal.timeout(OFFERS_MS);
      let credentials: Credentials | undefined;
      try {
        credentials = await orAbort(source.fetch({ tenantId, caller, ...ofServer(server) }), signal);
        return await listMcpOffers(mcp, { tenantId, server, caller, credentials }, list, signal);
      } catch (error) {
        const why = credentials?.mask(messageOf(error)) ?? messageOf(error);
        diagnostics.of({ tenant: tenantId, server: server.name })(
          'warn',
          { list, error: why },
          'An MCP server gave no list',
        );
        return [];
      }
    },
    onListChanged: (hear) => void hearers.push(hear),
    serverState: async (tenantId, server) =>
      answers.stateOf(tenantId, server, mcp.stateOf(tenantId, server.name)),
    async close() {
      await Promise.all([...Object.values(runners).map((runner) => runner.close?.()), clients.close()]);
    },
  };
}
