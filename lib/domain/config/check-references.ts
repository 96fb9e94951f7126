import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { checkAddress } from '@/lib/domain/executors/http/url';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { parseEgressEntry } from '@/lib/domain/policy/egress';
import { isGlob } from '@/lib/domain/policy/select';
import { checkAlertRule } from './alert-rules';
import { checkChannel } from './channels';
import { didYouMean, nearest, problemAt, within, type Path, type Problem } from './problems';
import {
  type Config,
  type Context,
  type RemoteServer,
  serverOf,
  type Tool,
  type ToolSelector,
} from './schema';

function duplicates<Key extends string>(
  list: string,
  key: Key,
  entries: Record<Key, string>[] = [],
): Problem[] {
  const names: string[] = entries.map((entry) => entry[key]);
  return names.flatMap((name, at) =>
    problemAt([list, at, key], names.indexOf(name) < at && `"${name}" is defined twice`),
  );
}

const missing = (path: Path, kind: string, name: string, known: string[]) =>
  problemAt(path, !known.includes(name) && `there is no ${kind} "${name}"${didYouMean(name, known)}`);

const toolNames = ({ tools }: Config) => tools.map(({ tool }) => tool);

function serves(tool: Tool, environment: string, config: Config): boolean {
  return [tool.environments, serverOf(tool, config)?.environments].every(
    (listed) => listed?.includes(environment) ?? true,
  );
}

/** A tool that the gate calls on another's account: to read its target, to observe it, or to undo it. */
function checkHelper(path: Path, name: string, owner: Tool, config: Config): Problem[] {
  const { tools, contexts } = config;
  const helper = tools.find(({ tool }) => tool === name);
  if (!helper) return missing(path, 'tool', name, toolNames(config));
  const reads = path[0] !== 'rollback';
  if (reads !== (helper.action === 'read'))
    return [{ path, message: `"${name}" must ${reads ? '' : 'not '}have "action: read"` }];
  if (runByAgent(helper.executor.kind))
    return [{ path, message: `"${name}" must be run by the gate, not the agent` }];
  const apart = contexts.find(
    ({ environment }) => serves(owner, environment, config) && !serves(helper, environment, config),
  );
  if (apart)
    return [{ path, message: `"${name}" is not available in ${apart.environment}, where this tool is` }];
  return reads && helper.target ? [{ path, message: `"${name}" must have no target of its own` }] : [];
}

function checkToolReferences(tool: Tool, config: Config): Problem[] {
  const { executor, target, observe, rollback, environments } = tool;
  const servers = config.servers.map(({ name }) => name);
  const server = serverOf(tool, config);
  const { served } = abilitiesOf(executor);
  const inUse = [...new Set(config.contexts.map(({ environment }) => environment))];
  const unplaced = inUse.length > 1 && !environments && !server?.environments;
  const message = `is required, since there are contexts in ${inUse.join(' and ')}`;
  return [
    ...(served ? missing(['executor', 'server'], 'server', served.server, servers) : []),
    ...(target?.read ? checkHelper(['target', 'read', 'tool'], target.read.tool, tool, config) : []),
    ...Object.entries(observe?.reads ?? {}).flatMap(([name, read]) =>
      checkHelper(['observe', 'reads', name, 'tool'], read.tool, tool, config),
    ),
    ...(rollback?.tool ? checkHelper(['rollback', 'tool'], rollback.tool, tool, config) : []),
    ...(unplaced ? [{ path: ['environments'], message }] : []),
  ];
}

/** A domain that no tool has is a slip, and in `denied_tools` it would leave a gate open. */
function checkDomain(path: Path, { domain }: { domain?: string }, { tools }: Config): Problem[] {
  const domains = tools.flatMap((tool) => tool.domain ?? []);
  return domain === undefined ? [] : missing([...path, 'domain'], 'tool with the domain', domain, domains);
}

function checkExemption(path: Path, name: string, environment: string, config: Config): Problem[] {
  const lent = config.tools.find(({ tool }) => tool === name);
  if (!lent) return missing(path, 'tool', name, toolNames(config));
  const message = `"${name}" is not available in ${environment}, and an exemption does not cross environments`;
  return serves(lent, environment, config) ? [] : [{ path, message }];
}

function checkContext(
  { environment, allowed_tools, denied_tools, exemptions = [], network_egress }: Context,
  config: Config,
): Problem[] {
  const tools = toolNames(config);
  const each = (list: string, selectors: ToolSelector[], mustExist: (name: string) => boolean) =>
    selectors.flatMap((selector, at) => {
      if (typeof selector !== 'string') return checkDomain([list, at], selector, config);
      return !isGlob(selector) && mustExist(selector) ? missing([list, at], 'tool', selector, tools) : [];
    });
  const message = 'must be host, host:port or *.domain, with no scheme or path';
  return [
    ...each('allowed_tools', allowed_tools, () => true),
    // Denying what is not registered does no harm, unless it is a slip for something that is.
    ...each('denied_tools', denied_tools, (name) => Boolean(nearest(name, tools))),
    ...exemptions.flatMap(({ tool }, at) =>
      checkExemption(['exemptions', at, 'tool'], tool, environment, config),
    ),
    ...(['allow', 'allow_private'] as const).flatMap((list) =>
      (network_egress[list] ?? []).flatMap((entry, at) =>
        parseEgressEntry(entry) ? [] : [{ path: ['network_egress', list, at], message }],
      ),
    ),
  ];
}

function checkRemote(server: RemoteServer): Problem[] {
  const taken = Object.keys(server.headers).filter(
    (header) => server.oauth && /^authorization$/i.test(header),
  );
  return [
    ...checkAddress(server),
    ...problemAt(
      ['url'],
      Boolean(server.oauth) && server.url.includes('{') && 'cannot hold a credential, because of "oauth"',
    ),
    ...taken.map((header) => ({
      path: ['headers', header],
      message: 'is set by the gate, because of "oauth"',
    })),
  ];
}

/** What the parts of a configuration say of each other. */
export function checkReferences(config: Config): Problem[] {
  const { servers, tools, contexts, channels = [], alert_rules = [] } = config;
  return [
    ...duplicates('environments', 'name', config.environments),
    ...duplicates('servers', 'name', servers),
    ...duplicates('tools', 'tool', tools),
    ...duplicates('contexts', 'name', contexts),
    ...duplicates('channels', 'name', channels),
    ...duplicates('alert_rules', 'kind', alert_rules),
    ...servers.flatMap((server, at) => within(['servers', at], 'url' in server ? checkRemote(server) : [])),
    ...tools.flatMap((tool, at) => within(['tools', at], checkToolReferences(tool, config))),
    ...contexts.flatMap((context, at) => within(['contexts', at], checkContext(context, config))),
    ...channels.flatMap((channel, at) => within(['channels', at], checkChannel(channel))),
    ...alert_rules.flatMap((rule, at) => within(['alert_rules', at], checkAlertRule(rule))),
  ];
}
