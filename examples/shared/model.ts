import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';

export type Model = Extract<LanguageModel, { specificationVersion: 'v3' }>;

/** The model that `AGENT_MODEL` names, as `anthropic:NAME` or `openai:NAME`. */
export function namedModel(env: Record<string, string | undefined>): Model | undefined {
  if (!env.AGENT_MODEL) return undefined;
  const [, provider, name = ''] = /^(anthropic|openai):(.+)$/.exec(env.AGENT_MODEL) ?? [];
  if (provider === 'anthropic') {
    return createAnthropic({ apiKey: env.ANTHROPIC_API_KEY, baseURL: env.ANTHROPIC_BASE_URL })(name);
  }
  if (provider === 'openai') {
    const baseURL = env.OPENAI_BASE_URL ?? 'https://api.openai.com/v1';
    return createOpenAICompatible({ name: 'openai', baseURL, apiKey: env.OPENAI_API_KEY })(name);
  }
  throw new Error(`AGENT_MODEL must be anthropic:NAME or openai:NAME, not "${env.AGENT_MODEL}".`);
}
