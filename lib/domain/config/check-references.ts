import { parseEgressEntry } from '@/lib/domain/policy/egress';
import { isGlob } from '@/lib/domain/policy/glob';
import { checkAddress } from './check-request';
import { didYouMean, nearest, within, type Path, type Problem } from './problems';
import type { Config, Context, Tool } from './schema';

function duplicates(list: string, key: string, names: string[]): Problem[] {
  return names.flatMap((name, at) =>
    names.indexOf(name) < at ? [{ path: [list, at, key], message: `"${name}" is defined twice` }] : [],
  );
}

function missing(path: Path, kind: string, name: string, known: string[]): Problem[] {
  return known.includes(name)
    ? []
    : [{ path, message: `there is no ${kind} "${name}"${didYouMean(name, known)}` }];
}

function checkReader(name: string, { tools }: Config): Problem[] {
  const path = ['target', 'read', 'tool'];
  const reader = tools.find(({ tool }) => tool === name);
  if (!reader)
    return missing(
      path,
      'tool',
      name,
      tools.map(({ tool }) => tool),
    );
  if (reader.action !== 'read') return [{ path, message: `"${name}" must have "action: read"` }];
  if (reader.executor.kind === 'agent')
    return [{ path, message: `"${name}" must be run by the gate, not the agent` }];
  return reader.target ? [{ path, message: `"${name}" must have no target of its own` }] : [];
}

function checkToolReferences({ executor, target, environments }: Tool, config: Config): Problem[] {
  const servers = config.servers.map(({ name }) => name);
  const server = config.servers.find(({ name }) => executor.kind === 'mcp' && name === executor.server);
  const inUse = [...new Set(config.contexts.map(({ environment }) => environment))];
  const unplaced = inUse.length > 1 && !environments && !server?.environments;
  const message = `is required, since there are contexts in ${inUse.join(' and ')}`;
  return [
    ...(executor.kind === 'mcp' ? missing(['executor', 'server'], 'server', executor.server, servers) : []),
    ...(target ? checkReader(target.read.tool, config) : []),
    ...(unplaced ? [{ path: ['environments'], message }] : []),
  ];
}

function checkContext({ allowed_tools, denied_tools, network_egress }: Context, tools: string[]): Problem[] {
  const message = 'must be host, host:port or *.domain, with no scheme or path';
  return [
    ...allowed_tools.flatMap((name, at) =>
      isGlob(name) ? [] : missing(['allowed_tools', at], 'tool', name, tools),
    ),
    // Denying what is not registered does no harm, unless it is a slip for something that is.
    ...denied_tools.flatMap((name, at) =>
      isGlob(name) || !nearest(name, tools) ? [] : missing(['denied_tools', at], 'tool', name, tools),
    ),
    ...network_egress.allow.flatMap((entry, at) =>
      parseEgressEntry(entry) ? [] : [{ path: ['network_egress', 'allow', at], message }],
    ),
  ];
}

/** What the parts of a configuration say of each other. */
export function checkReferences(config: Config): Problem[] {
  const { servers, tools, contexts } = config;
  const toolNames = tools.map(({ tool }) => tool);
  return [
    ...duplicates(
      'servers',
      'name',
      servers.map(({ name }) => name),
    ),
    ...duplicates('tools', 'tool', toolNames),
    ...duplicates(
      'contexts',
      'name',
      contexts.map(({ name }) => name),
    ),
    ...servers.flatMap((server, at) => within(['servers', at], 'url' in server ? checkAddress(server) : [])),
    ...tools.flatMap((tool, at) => within(['tools', at], checkToolReferences(tool, config))),
    ...contexts.flatMap((context, at) => within(['contexts', at], checkContext(context, toolNames))),
  ];
}
