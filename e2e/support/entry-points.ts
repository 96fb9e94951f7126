import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { routes } from '@/lib/api/routes/all';
import { packagePath } from '@/lib/settings/package-path';

const { encodeReply } = createRequire(import.meta.url)(
  'next/dist/compiled/react-server-dom-webpack/client.edge',
);

export interface EntryPoint {
  name: string;
  /** Sends the request with these headers. `fill` gives a path its ids, and `args` are a server action's or a body. */
  send(
    url: string,
    headers: Record<string, string>,
    fill: (path: string) => string,
    args: unknown[],
  ): Promise<Response>;
}

/** Every way in, found from the route table, the `app` folder and the build's own list of server actions. */
export function entryPoints(): EntryPoint[] {
  const api = routes.map(({ method, path }): EntryPoint => ({
    name: `${method} ${path}`,
    send: (url, headers, fill, [body = {}]) =>
      fetch(`${url}/api/v1${fill(path)}`, {
        method,
        headers: { ...headers, 'content-type': 'application/json' },
        body: method === 'POST' ? JSON.stringify(body) : undefined,
      }),
  }));
  const mcp: EntryPoint = {
    name: '/api/mcp',
    send: (url, headers) =>
      fetch(`${url}/api/mcp`, {
        method: 'POST',
        headers: {
          ...headers,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
      }),
  };
  const pages = readdirSync(packagePath('app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /(^|\/)(page|route)\.tsx?$/.test(file))
    .map(
      (file) =>
        `/${file
          .split('/')
          .slice(0, -1)
          .filter((part) => !part.startsWith('('))
          .join('/')}`,
    )
    .concat('/api/metrics')
    .map((name): EntryPoint => ({
      name,
      send: (url, headers, fill) => fetch(url + fill(name), { headers, redirect: 'manual' }),
    }));
  const manifest = JSON.parse(
    readFileSync(packagePath('.next/server/server-reference-manifest.json'), 'utf8'),
  );
  const actions = Object.entries<{ exportedName: string; workers: object }>(manifest.node).map(
    ([id, { exportedName, workers }]): EntryPoint => {
      const page = Object.keys(workers)[0].replace(/^app|\/\([^)]*\)|\/page$/g, '');
      return {
        name: exportedName,
        send: async (url, headers, fill, args) =>
          fetch(url + fill(page), {
            method: 'POST',
            headers: { ...headers, 'next-action': id, origin: url },
            body: await encodeReply(args),
            redirect: 'manual',
          }),
      };
    },
  );
  return [...api, mcp, ...pages, ...actions];
}

/** The cookie of a session, got as the sign-in form gets it. */
export async function sessionCookie(url: string, account: object): Promise<string> {
  const cookiesOf = (response: Response) =>
    response.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const body = new URLSearchParams({ ...account, ...(await csrf.json()), json: 'true' });
  return cookiesOf(
    await fetch(`${url}/api/auth/callback/credentials`, {
      method: 'POST',
      headers: { cookie: cookiesOf(csrf) },
      body,
    }),
  );
}
