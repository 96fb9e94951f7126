export const PROVIDERS = ['openai', 'anthropic'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** The shape of an API's answers. */
export type Dialect = 'chat' | 'responses' | 'messages';

export interface Endpoint {
  provider: Provider;
  method: 'GET' | 'POST';
  /** After the provider's base URL. */
  path: string;
  summary: string;
  /** Only a call that runs a model has one. The others are lookups, which are recorded as reads and cost no turn. */
  dialect?: Dialect;
}

const openai = (method: Endpoint['method'], path: string, summary: string, dialect?: Dialect) =>
  ({ provider: 'openai', method, path, summary, dialect }) as const;
const anthropic: (...row: Parameters<typeof openai>) => Endpoint = (...row) => ({
  ...openai(...row),
  provider: 'anthropic',
});

/** Nothing here reads what a provider has stored: agents share its key, and could read each other's. */
export const ENDPOINTS: readonly Endpoint[] = [
  openai('POST', '/chat/completions', 'Call a model as OpenAI’s chat completions do, on the record', 'chat'),
  openai('POST', '/responses', 'Call a model as OpenAI’s Responses API does, on the record', 'responses'),
  openai('POST', '/responses/compact', 'Have a model shorten a conversation, on the record', 'responses'),
  openai('POST', '/responses/input_tokens', 'Count the tokens of a request to the Responses API'),
  openai('GET', '/models', 'List OpenAI’s models'),
  openai('GET', '/models/:model', 'Describe one of OpenAI’s models'),
  anthropic('POST', '/v1/messages', 'Call a model as Anthropic’s messages do, on the record', 'messages'),
  anthropic('POST', '/v1/messages/count_tokens', 'Count the tokens of a request for a message'),
  anthropic('GET', '/v1/models', 'List Anthropic’s models'),
  anthropic('GET', '/v1/models/:model', 'Describe one of Anthropic’s models'),
];

/** Under `/api/v1`. */
export const routeOf = ({ provider, path }: Endpoint) => `/${provider}${path}`;

/** A lookup is recorded under its route. */
export const isLookupName = (name: string) =>
  ENDPOINTS.some((endpoint) => !endpoint.dialect && routeOf(endpoint) === name);
