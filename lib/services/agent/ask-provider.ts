import { GateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import type { Tokens } from '@/lib/core/wire-records';
import type { ModelAnswer } from '@/lib/domain/models/answer';
import type { forProvider } from '@/lib/domain/models/for-provider';
import { modelNameIn } from '@/lib/domain/models/request';
import type { ModelJob } from '@/lib/outbound/models';
import { refusalIn } from '@/lib/outbound/refused';
import type { Gate } from '@/lib/runtime/gate';
import type { Keep } from '@/lib/outbound/relay-model';
import { relayReply } from '@/lib/outbound/relay-stream';

export type Answered = { output: ModelAnswer; failed: boolean; duration_ms: number } & Tokens;

/** Relays a provider's answer to `request`. Its end is held back until `record` has kept it. */
export async function askProvider(
  gate: Gate,
  { hidesUsage, ...job }: ModelJob & ReturnType<typeof forProvider>,
  request: JsonObject,
  record: (answered: Answered) => Promise<unknown>,
): Promise<Response> {
  const began = performance.now();
  const asksForStream = request.stream === true;
  const span = gate.traces?.askingModel(job, modelNameIn(request), asksForStream);
  const keep: Keep = (output, tokens, failed) => {
    span?.answered(output.status, tokens, failed);
    return record({ output, failed, ...tokens, duration_ms: Math.round(performance.now() - began) });
  };
  try {
    const reply = await gate.executors
      .askModel({ ...job, traceparent: span?.traceparent })
      .catch(asGateError);
    return await relayReply(gate, reply, keep, { dialect: job.endpoint.dialect, hidesUsage, asksForStream });
  } catch (error) {
    span?.failed(error);
    throw error;
  }
}

function asGateError(error: unknown): never {
  const refusal = refusalIn(error);
  if (!refusal) throw error;
  throw new GateError(
    refusal.code === 'target_unreachable' ? 'upstream_failed' : 'forbidden',
    refusal.message,
  );
}
