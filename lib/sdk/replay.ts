import { readFile } from 'node:fs/promises';
import { ERROR_STATUS, isGateError } from '@/lib/core/errors';
import { verifyBundle } from '@/lib/proof/verify-bundle';
import type { AgentReport } from '@/lib/replay/agent-report';
import { replayRun, type ReplayReport } from '@/lib/replay/replay-run';
import { StandIn } from '@/lib/replay/stand-in';
import { STAND_IN, Trisluice, type TrisluiceOptions } from './client';
import { TrisluiceError } from './errors';
import type { GateRequest } from './transport';

export type { AgentDifference, AgentReport } from '@/lib/replay/agent-report';

export interface Replay extends AgentReport {
  /** Every decision of the gate, made again. It and the children count towards `identical`. */
  gate: ReplayReport;
  children: AgentReport[];
  /** What the agent threw. After a difference, each of its steps throws. */
  error?: unknown;
}

/**
 * Runs `agent` against a bundle file, with no server, model or target. The first run that it opens is the recorded
 * one. `children` are the bundles of the runs that it started. A bundle that does not verify is thrown out.
 */
export async function replay(
  bundle: string | URL,
  agent: (gate: Trisluice) => Promise<unknown>,
  { children = [] }: { children?: (string | URL)[] } = {},
): Promise<Replay> {
  const read = async (path: string | URL) => verifyBundle(await readFile(path, 'utf8'));
  const recording = await read(bundle);
  const standIn = new StandIn(recording, await Promise.all(children.map(read)));
  let error: unknown;
  try {
    await agent(
      new Trisluice({ [STAND_IN]: (request: GateRequest) => ask(standIn, request) } as TrisluiceOptions),
    );
  } catch (thrown) {
    error = thrown;
  }
  const [own, ...others] = standIn.reports() as [AgentReport, ...AgentReport[]];
  const gate = replayRun(recording);
  return {
    ...own,
    identical: [own, gate, ...others].every(({ identical }) => identical),
    gate,
    children: others,
    error,
  };
}

const asSent = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

async function ask(
  standIn: StandIn,
  { method, path, body = {}, waitSeconds, signal }: GateRequest,
): Promise<unknown> {
  signal?.throwIfAborted();
  try {
    return await Promise.resolve(
      asSent(standIn.answer({ method, path, body: asSent(body), waits: Boolean(waitSeconds) })),
    );
  } catch (error) {
    throw isGateError(error)
      ? new TrisluiceError(error.code, error.message, { status: ERROR_STATUS[error.code] })
      : error;
  }
}
