import { createServer, type Server } from 'node:http';
import { type MessagePort, workerData } from 'node:worker_threads';
import { apiOf, isApiPath } from '@/lib/cli/launch/api-listener';
import { consoleOf } from '@/lib/cli/launch/console';
import { createLogger, logStrayErrors } from '@/lib/cli/launch/logger';
import { startTracing } from '@/lib/cli/launch/tracing';
import { joinDatabase } from '@/lib/db/open';
import { withLentServers } from '@/lib/executors/lent';
import { closeGate, createGate, type Gate } from '@/lib/runtime/gate';
import { startIndexing } from '@/lib/services/runs/search-index';
import { startWatching } from '@/lib/services/watch/watch-tenants';
import { readSettings } from '@/lib/settings/settings';
import { PortSocket } from '@/lib/threads/port-socket';
import { answerCalls, callsTo } from '@/lib/threads/remote';
import type { JudgingCalls, StaffCalls, StaffOptions } from './terms';

/* The staff thread. To the store it is one more node, so whatever holds between nodes holds between the two threads. */

async function serve(gate: Gate, { operatorToken, localUrl, fromSources }: StaffOptions): Promise<Server> {
  await gate.sealKeys.current();
  await startTracing(gate);
  // The launcher's server has the time limits.
  const server = createServer({ requestTimeout: 0, headersTimeout: 0, requireHostHeader: false });
  const api = apiOf(gate, operatorToken);
  const pages = consoleOf(gate, localUrl, fromSources ? server : undefined);
  server.on('request', (request, response) => (isApiPath(request.url) ? api : pages)(request, response));
  logStrayErrors(gate.logger);
  startWatching(gate);
  startIndexing(gate);
  return server;
}

let opened: { gate: Gate; server: Promise<Server> } | undefined;

answerCalls<StaffCalls>(workerData as MessagePort, {
  async open(options, judgingPort, way, hints) {
    const { node, onTerminal } = options;
    const logger = createLogger(readSettings().logLevel, onTerminal);
    const judging = callsTo<JudgingCalls>(judgingPort);
    const db = joinDatabase({ way, hints }, logger);
    const gate = Object.assign(createGate(db, logger, node.publicUrl, node.dataDir), node);
    gate.executors = withLentServers(gate.executors, judging);
    gate.dispatchElsewhere = (ref, stepId) => judging('dispatch', ref, stepId);
    gate.signals.tellsOfEveryAppend = true;
    opened = { gate, server: serve(gate, options) };
    await opened.server;
  },
  connect: async (port) => void (await opened?.server)?.emit('connection', new PortSocket(port)),
  settle: async () => opened && closeGate(opened.gate),
  closeStore: async () => opened?.gate.db.close(),
});
