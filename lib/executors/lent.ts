import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { QuestionBlob } from '@/lib/domain/run/blobs';
import { answerCalls, callsTo, type Remote } from '@/lib/threads/remote';
import type { Executors } from './executors';
import type { InFlight, Job } from './job';

/* An MCP server may hold state, so a node has one connection to it, whichever of its threads asks. */

export type LentServers = ReturnType<typeof lendServers>;

type InFlightCalls = Omit<InFlight, 'ask'> & {
  ask(id: number, question: QuestionBlob, ms: number): ReturnType<InFlight['ask']>;
  withdraw(id: number): void;
};

/** For the thread that has the connections. */
export function lendServers(executors: Executors) {
  const { listTools, listOffers, serverState } = executors;
  return {
    listTools,
    listOffers,
    serverState,
    execute: (job: Omit<Job, 'inFlight'>, inFlight?: MessagePort) =>
      executors.execute({ ...job, inFlight: inFlight && inFlightAt(inFlight) }),
  };
}

/** For another thread, which reaches every other target by itself. */
export function withLentServers(own: Executors, owner: Remote<LentServers>): Executors {
  return {
    ...own,
    listTools: (...args) => owner('listTools', ...args),
    listOffers: (...args) => owner('listOffers', ...args) as never,
    serverState: (...args) => owner('serverState', ...args),
    async execute(given) {
      if (!given.tool.server) return own.execute(given);
      const { inFlight, ...job } = given;
      const tool = { ...job.tool, checks: undefined, scopeOf: undefined };
      const port = inFlight && portOf(inFlight);
      return owner('execute', { ...job, tool }, port?.theirs).finally(() => port?.ours.close());
    },
  };
}

function portOf(inFlight: InFlight) {
  const { port1: ours, port2: theirs } = new MessageChannel();
  const asked = new Map<number, AbortController>();
  answerCalls<InFlightCalls>(ours, {
    keep: async (receipt) => void (await inFlight.keep(receipt)),
    extend: async (ms) => void (await inFlight.extend(ms)),
    report: (progress) => inFlight.report(progress),
    ask(id, question, ms) {
      const asking = new AbortController();
      asked.set(id, asking);
      return inFlight.ask(question, ms, asking.signal);
    },
    withdraw: (id) => asked.get(id)?.abort(),
  });
  return { ours, theirs };
}

function inFlightAt(port: MessagePort): InFlight {
  const sender = callsTo<InFlightCalls>(port);
  const unheeded = () => undefined;
  let questions = 0;
  return {
    keep: (receipt) => sender('keep', receipt),
    extend: (ms) => sender('extend', ms),
    report: (progress) => void sender('report', progress).catch(unheeded),
    ask(question, ms, signal) {
      const id = ++questions;
      const answer = sender('ask', id, question, ms);
      const withdraw = () => void sender('withdraw', id).catch(unheeded);
      if (signal.aborted) withdraw();
      else signal.addEventListener('abort', withdraw, { once: true });
      return answer;
    },
  };
}
