import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { id } from '@/lib/core/wire';
import type { Agent } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';

/** One request to the door. Nothing about a client outlives it. */
export interface Caller {
  gate: Gate;
  agent: Agent;
  headers: Headers;
  runId?: string;
  /** Aborts when the client has gone or given up, and so would not get an outcome. */
  signal: AbortSignal;
}

const RunHeader = z.object({ 'Trisluice-Run': id.optional() });

export function runNamedBy(headers: Headers): string | undefined {
  return parseInput(RunHeader, { 'Trisluice-Run': headers.get('trisluice-run') ?? undefined })[
    'Trisluice-Run'
  ];
}
