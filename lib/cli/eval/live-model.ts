import { Agent } from 'undici';
import { GateError, messageOf } from '@/lib/core/errors';
import type { Json } from '@/lib/core/json';
import { createMask } from '@/lib/domain/config/credentials/mask';
import { forProvider } from '@/lib/domain/models/for-provider';
import { bodyOf, type ModelRequest, subjectOf } from '@/lib/domain/models/request';
import { createConnector } from '@/lib/network/connectors';
import { keyHeaderOf, sendToProvider } from '@/lib/outbound/models';
import type { Attempt } from '@/lib/replay/eval/attempt';
import { relayReply } from '@/lib/outbound/relay-stream';
import { liveProvider } from '@/lib/settings/child-environment';
import { readProxySettings } from '@/lib/settings/proxy';

/** A local server takes any word for a key, and masking that word would garble its answers. */
const REAL_KEY_CHARS = 16;

/** Relays an evaluated agent's model calls to the provider that this process's own environment names. */
export class LiveModel {
  private readonly dispatcher = new Agent({ connect: createConnector(readProxySettings()) });

  async answer(attempt: Attempt, request: ModelRequest, headers: Headers): Promise<Response> {
    const { endpoint, query } = request;
    const { provider, dialect } = endpoint;
    const body = bodyOf(request);
    const { name, input } = subjectOf(request, body);
    const { hidesUsage, ...sent } = forProvider(request, body);
    if (dialect) attempt.admitTurn();
    const began = performance.now();
    try {
      const upstream = liveProvider(provider);
      if (!upstream) {
        const prefix = provider.toUpperCase();
        const message = `Set ${prefix}_API_KEY or ${prefix}_BASE_URL, or TRISLUICE_URL and TRISLUICE_KEY for a gate’s model proxy.`;
        throw new GateError('forbidden', message);
      }
      const { header, prefix } = keyHeaderOf(provider);
      const { key } = upstream;
      const reply = await sendToProvider(
        { endpoint, upstream, query, headers, ...sent },
        {
          dispatcher: this.dispatcher,
          authorisation: key ? { [header]: prefix + key } : {},
          mask: createMask(key && key.length >= REAL_KEY_CHARS ? [{ name: 'key', value: key }] : []),
        },
      );
      return await relayReply(
        { background: { run: (_what, _fields, work) => work().catch(() => undefined) } },
        reply,
        async (output, tokens, failed) => {
          const turn = { name, ...tokens, duration_ms: Math.round(performance.now() - began) };
          if (dialect)
            attempt.relayed(
              { ...turn, status: failed ? 'failed' : 'succeeded' },
              input,
              output as unknown as Json,
            );
        },
        { dialect, hidesUsage, asksForStream: body.stream === true },
      );
    } catch (error) {
      if (dialect) attempt.modelFailed(messageOf(error));
      throw error instanceof GateError ? error : new GateError('upstream_failed', messageOf(error));
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}
