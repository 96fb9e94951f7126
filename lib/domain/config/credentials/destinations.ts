import { digestOf } from '@/lib/core/hash';
import { credentialsOfChannel, originOf } from '@/lib/domain/config/channels';
import type { Config, Server, Tool } from '@/lib/domain/config/schema';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { credentialsOf } from './references';

/**
 * Where a credential may go. A host is an origin, so neither another port nor plain http is the same host.
 * A program is pinned by all that it is started with, since any of that could send the value elsewhere.
 */
export type Destination =
  { kind: 'host'; name: string } | { kind: 'server' | 'command'; name: string; digest: string };

export interface Binding {
  destinations: Destination[];
  environments: string[];
}

/** One place where the configuration names a credential. */
export interface Use {
  credential: string;
  by: { kind: 'tool' | 'server' | 'context' | 'channel'; name: string };
  destination: Destination;
  environments: string[];
}

/** Only http and https have an origin. Another kind of address must be given as one already. */
export function hostDestination(url: string): Destination {
  return { kind: 'host', name: /^https?:/i.test(url) ? new URL(url).origin : url };
}

export function serverDestination(server: Server): Destination {
  if ('url' in server) return hostDestination(server.url);
  const { name, command, env, cwd } = server;
  return { kind: 'server', name, digest: digestOf(cwd ? [command, env, cwd] : [command, env]) };
}

export function toolDestination({ tool, executor }: Tool): Destination | undefined {
  const { url, program } = abilitiesOf(executor);
  return url ? hostDestination(url) : program && { kind: 'command', name: tool, digest: digestOf(program) };
}

function environmentsIn({ contexts }: Config): string[] {
  const inUse = [...new Set(contexts.map(({ environment }) => environment))];
  return inUse.length > 0 ? inUse : ['default'];
}

/** Where a server is used, or could be while it has no tools. */
export function environmentsOf(server: Server, config: Config): string[] {
  const everywhere = environmentsIn(config);
  const served = config.tools.filter(({ executor }) => abilitiesOf(executor).served?.server === server.name);
  const ofTools = [...new Set(served.flatMap((tool) => tool.environments ?? everywhere))];
  return server.environments ?? (served.length > 0 ? ofTools : everywhere);
}

export function usesOf(config: Config): Use[] {
  const { servers, tools, contexts, channels = [] } = config;
  const everywhere = environmentsIn(config);
  const ofServers = servers.flatMap((server) => {
    const by = { kind: 'server', name: server.name } as const;
    const environments = environmentsOf(server, config);
    const use = (credential: string, destination: Destination): Use => ({
      credential,
      by,
      destination,
      environments,
    });
    const client = 'url' in server ? server.oauth_client : undefined;
    return [
      ...credentialsOf(server).map((credential) => use(credential, serverDestination(server))),
      ...(client?.credential ? [use(client.credential, hostDestination(client.issuer))] : []),
    ];
  });
  const ofTools = tools.flatMap((tool) =>
    credentialsOf(tool.executor).flatMap((credential): Use | [] => {
      const [destination, environments] = [toolDestination(tool), tool.environments ?? everywhere];
      return destination
        ? { credential, by: { kind: 'tool', name: tool.tool }, destination, environments }
        : [];
    }),
  );
  const ofModels = contexts.flatMap(({ name, environment, models = {} }) =>
    Object.values(models).flatMap(({ url, credential }): Use | [] => {
      const by = { kind: 'context', name } as const;
      return credential
        ? { credential, by, destination: hostDestination(url), environments: [environment] }
        : [];
    }),
  );
  // With no environment, so that no agent's call can carry what was set for a channel.
  const ofChannels = channels.flatMap((channel) =>
    credentialsOfChannel(channel).map((credential): Use => ({
      credential,
      by: { kind: 'channel', name: channel.name },
      destination: hostDestination(originOf(channel)),
      environments: [],
    })),
  );
  return [...ofServers, ...ofTools, ...ofModels, ...ofChannels];
}

const identity = (to: Destination) => `${to.kind} ${to.name} ${'digest' in to ? to.digest : ''}`;

/** The narrowest binding that serves all these uses. */
export function bindingFor(uses: Pick<Use, 'destination' | 'environments'>[]): Binding {
  return {
    destinations: [...new Map(uses.map(({ destination }) => [identity(destination), destination])).values()],
    environments: [...new Set(uses.flatMap(({ environments }) => environments))],
  };
}

export function goesTo({ destinations }: Binding, destination: Destination): boolean {
  return destinations.some((bound) => identity(bound) === identity(destination));
}

export function covers(binding: Binding, { destination, environments }: Use): boolean {
  return goesTo(binding, destination) && environments.every((name) => binding.environments.includes(name));
}

export function describeDestination({ kind, name }: Destination): string {
  return kind === 'host' ? name : `${kind} ${name}`;
}
