export interface Answer {
  status: number;
  // Tests read whatever JSON came back.
  body: ReturnType<typeof JSON.parse>;
  headers: Headers;
}

export type Http = ReturnType<typeof httpAs>;

/** A client of `/api/v1` at `url` that presents one key or token. */
export function httpAs(url: string, secret?: string, headers: Record<string, string> = {}) {
  async function send(method: string, path: string, body?: unknown): Promise<Answer> {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        ...(secret && { authorization: `Bearer ${secret}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: isJson ? JSON.parse(text) : text, headers: response.headers };
  }
  return {
    get: (path: string) => send('GET', path),
    post: (path: string, body: unknown = {}) => send('POST', path, body),
    put: (path: string, body: unknown = {}) => send('PUT', path, body),
    delete: (path: string) => send('DELETE', path),
  };
}
