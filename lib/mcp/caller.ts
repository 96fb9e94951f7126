import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { id } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { holdSeconds } from '@/lib/services/tools/hold-seconds';

/** One request to the door. Nothing about a client outlives it. */
export interface Caller {
  gate: Gate;
  agent: Agent;
  headers: Headers;
  runId?: string;
  /** Aborts when the client has gone or given up, and so would not get an outcome. */
  signal: AbortSignal;
}

export interface Hold {
  seconds: number;
  signal: AbortSignal;
}

const RunHeader = z.object({ 'Trisluice-Run': id.optional() });

export function runNamedBy(headers: Headers): string | undefined {
  return parseInput(RunHeader, { 'Trisluice-Run': headers.get('trisluice-run') ?? undefined })[
    'Trisluice-Run'
  ];
}

/** The context's hold, or less if the client asks for that with `Prefer: wait=SECONDS` (RFC 7240). */
export async function holdOf({ gate, agent, headers, signal }: Caller): Promise<Hold> {
  const preferred = /\bwait=(\d+)/i.exec(headers.get('prefer') ?? '')?.[1] ?? Infinity;
  return { seconds: Math.min(await holdSeconds(gate, agent), Number(preferred)), signal };
}
