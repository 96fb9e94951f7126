import assert from 'node:assert/strict';
import { startServer } from '../server';
import { ask, scratch } from '../scratch';
import { openNode, PERSON, setUpTenant } from '../tenant';
import { writeHistory } from './history';

export type Site = Awaited<ReturnType<typeof openSite>>;

/** Enough that none passes the bound on its waiting requests. */
const AGENTS = 12;

/** The cookies of a browser that has signed in. */
export async function signIn(url: string, person = PERSON): Promise<string> {
  const cookiesOf = ({ headers }: Response) =>
    headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const form = await fetch(`${url}/api/auth/csrf`);
  const { csrfToken } = (await form.json()) as { csrfToken: string };
  const signedIn = await fetch(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookiesOf(form) },
    body: new URLSearchParams({ ...person, csrfToken }),
    redirect: 'manual',
  });
  return cookiesOf(signedIn);
}

/** A real server on a store with a history. */
export async function openSite(serverUrl: string, size: { events: number; pending: number }) {
  const store = await scratch(serverUrl);
  const node = await openNode(store);
  const { agents, person } = await setUpTenant(node.gate, AGENTS);
  const history = await writeHistory(
    node.gate,
    agents.map(({ agent }) => agent),
    person,
    size,
  ).finally(node.close);
  const server = await startServer(store);
  const cookie = await signIn(server.url);

  /** It fails unless the answer holds `expected`, so that no page is timed for an error or an empty list. */
  async function load(path: string, expected: string): Promise<void> {
    const response = await fetch(server.url + path, { headers: { cookie }, redirect: 'manual' });
    assert(
      (await response.text()).includes(expected) && response.ok,
      `${path} gave ${response.status}, without "${expected}".`,
    );
  }
  async function count(from: string): Promise<number> {
    return (await ask<{ count: number }>(store.url, `SELECT count(*)::int FROM ${from}`))[0]?.count ?? NaN;
  }
  /** Until then the server is still checking and indexing the history that it found. */
  const hasCaughtUp = async () =>
    (await count('watches WHERE verified_leaves >= (SELECT max(size) FROM seals)')) > 0 &&
    (await count('(SELECT FROM search_entries WHERE due_at IS NOT NULL LIMIT 1) due')) === 0;

  return {
    ...history,
    store,
    server,
    agents,
    load,
    count,
    hasCaughtUp,
    close: () => server.close().then(store.remove),
  };
}
