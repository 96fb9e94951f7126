import { type Endpoint, routeOf } from './endpoints';

/** How a request came to the proxy, as far as its body does not say. */
export interface SentAs {
  route: string;
  /** Those that turn on the features which the body may use. */
  headers?: Record<string, string>;
}

const FEATURE_HEADERS = ['anthropic-version', 'anthropic-beta', 'openai-beta'];
/** An event cannot be erased, so it takes only what looks like a list of features. */
const FEATURES = /^[\w.,= -]{1,1000}$/;

export function sentAs(endpoint: Endpoint, given: Headers): SentAs {
  const headers = [...given].filter(
    ([name, value]) => FEATURE_HEADERS.includes(name) && FEATURES.test(value),
  );
  return { route: routeOf(endpoint), headers: headers.length > 0 ? Object.fromEntries(headers) : undefined };
}
