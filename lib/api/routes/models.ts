import { agentRoute } from '@/lib/api/route';
import { jsonObject } from '@/lib/core/wire';
import { MODEL_PATHS } from '@/lib/domain/models/exchange';
import { proxyModel } from '@/lib/services/models/proxy';
export const modelRoutes = (['openai', 'anthropic'] as const).map((provider) =>
  agentRoute({
    method: 'POST',
    path: `/${provider}${MODEL_PATHS[provider]}`,
    summary: `Call a model as ${provider === 'openai' ? 'OpenAI’s chat completions' : 'Anthropic’s messages'} do, on the record`,
    input: jsonObject,
    carriesResult: true,
    handle: ({ gate, who, body, headers }) => proxyModel(gate, who, provider, body, headers),
  }),
);
