import { same } from '@/lib/core/canonical';
import { maskConfig } from '@/lib/domain/config/mask';
import type { Config } from '@/lib/domain/config/schema';
import { compilePolicy, type Policy } from '@/lib/domain/policy/compile';
import type { Definitions } from '@/lib/domain/policy/types';
import type { RunEvent } from '@/lib/domain/run/events';

interface Texts {
  config: string;
  definitions: string;
}

/** A registration's digest covers the values that are masked, so it is stated where it cannot be worked out. */
type MaskedConfig = Config & { registration_digests?: Record<string, string> };

export function policyOf(texts: Texts): Policy {
  const { registration_digests = {}, ...config } = JSON.parse(texts.config) as MaskedConfig;
  const policy = compilePolicy(config, JSON.parse(texts.definitions) as Definitions);
  for (const [name, digest] of Object.entries(registration_digests)) {
    const tool = policy.tools.get(name);
    if (tool) tool.digest = digest;
  }
  return policy;
}

/** A stored version as it leaves the gate with these events. It states no digest that they do not hold already. */
export function maskedFor(events: RunEvent[], texts: Texts): Texts {
  const stored = JSON.parse(texts.config) as Config;
  // No verdict rests on a channel, and whoever gets a bundle need not learn who is told.
  const config = maskConfig({ ...stored, channels: undefined });
  if (same(stored, config)) return texts;
  const recorded = new Set(
    events.map((event) => (event.event_type === 'tool_call' ? event.payload.registration_digest : undefined)),
  );
  const masked = policyOf({ ...texts, config: JSON.stringify(config) });
  const stated = [...policyOf(texts).tools]
    .filter(([name, { digest }]) => recorded.has(digest) && digest !== masked.tools.get(name)?.digest)
    .map(([name, { digest }]) => [name, digest]);
  return {
    ...texts,
    config: JSON.stringify({ ...config, registration_digests: Object.fromEntries(stated) }),
  };
}
