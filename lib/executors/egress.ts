import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { compileEgress, endpointOf } from '@/lib/domain/policy/egress';
import { classifyAddress } from './addresses';
import type { Caller } from './caller';
import { Refused } from './job';

export type Resolver = (host: string) => Promise<{ address: string; family: number }[]>;
export const systemResolver: Resolver = (host) => lookup(host, { all: true });

/** Which addresses a name may lead to. `private` takes in the public ones. */
export type Reach = 'public' | 'private';

export type EgressRules = Caller['context']['network_egress'];

/** Undefined if the rules do not list the host. */
export function reachOf({ allow, allow_private = [] }: EgressRules, url: string | URL): Reach | undefined {
  const endpoint = endpointOf(String(url));
  if (!compileEgress(allow)(endpoint)) return undefined;
  return compileEgress(allow_private)(endpoint) ? 'private' : 'public';
}

/** For a request that no context stands behind: its own host, and no private address behind a name. */
export function rulesFor(caller: Caller | undefined, url: string): EgressRules {
  const { host, port } = endpointOf(url);
  return caller?.context.network_egress ?? { allow: [`${host}:${port}`] };
}

export const notListed = () =>
  new Refused('host_not_allowed', 'This agent may not reach the tool’s host. Only an admin can change that.');

/**
 * The socket connects to what this gives and resolves nothing again, so a name cannot answer one thing to the
 * check and another to the connection. An IP address is never looked up: being listed is its check.
 */
export function checkedLookup(resolve: Resolver, reach: Reach): LookupFunction {
  const find = async (host: string) => {
    const found = await resolve(host);
    const [first, ...others] = found.filter(({ address }) =>
      ['public', reach].includes(classifyAddress(address)),
    );
    if (first) return [first, ...others] as const;
    const why = found.some(({ address }) => classifyAddress(address) === 'private')
      ? 'a private address, and network_egress.allow_private does not list it'
      : 'an address that no name may lead to';
    throw new Refused('host_not_allowed', `The host’s name leads to ${why}.`);
  };
  return (host, { all }, done) =>
    void find(host).then(
      (found) => (all ? done(null, [...found]) : done(null, found[0].address, found[0].family)),
      (error: Error) => done(error, ''),
    );
}
