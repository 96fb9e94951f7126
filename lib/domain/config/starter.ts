import { Document, type YAMLMap, type YAMLSeq } from 'yaml';
import { SECRET_NAME } from '@/lib/domain/credentials/references';
import type { UpstreamTool } from '@/lib/domain/policy/types';
import { suggestionOf } from '@/lib/domain/servers/suggest';
import type { NamedValues } from './fields';
import type { Server } from './schema';
import { RESERVED_TOOL_NAMES } from './tool-schema';

export const STARTER_CONTEXT = 'assistant';
export const SCHEMA_FILE = 'trisluice.schema.json';

export interface Found {
  /** With the values that the client's file has. */
  server: Server;
  tools: UpstreamTool[];
}

/** A secret that the starter names, and where the client's file has its value. */
export interface NamedSecret {
  credential: string;
  from: string;
}

function withoutSecrets(server: Server, wanted: NamedSecret[]): Server {
  const hide = (values: NamedValues) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => {
        if (!SECRET_NAME.test(name) && !/:\/\/[^/]*:[^/]*@/.test(String(value))) return [name, value];
        const credential = `${server.name}-${name}`
          .toLowerCase()
          .replaceAll(/[^\w.-]/g, '_')
          .slice(0, 64);
        wanted.push({ credential, from: `${name} of ${server.name}` });
        return [name, { credential }];
      }),
    );
  return 'url' in server
    ? { ...server, headers: hide(server.headers) }
    : { ...server, env: hide(server.env) };
}

/** `solo` is for one person who approves their own agent, so nothing asks for two. */
export function starterConfig(
  tenant: string,
  found: Found[],
  solo: boolean,
): { text: string; wanted: NamedSecret[] } {
  const wanted: NamedSecret[] = [];
  const offered = found.flatMap(({ server, tools }) =>
    tools.map((upstream) => ({ server: server.name, upstream })),
  );
  const tools = offered.map(({ server, upstream }) => {
    const { name } = upstream;
    const taken =
      RESERVED_TOOL_NAMES.includes(name) ||
      offered.filter((other) => other.upstream.name === name).length > 1;
    const tool = (taken ? `${server}_${name}` : name).replaceAll(/[^\w.-]|^[.-]/g, '_').slice(0, 128);
    const labels = suggestionOf(upstream) ?? { action: 'write', risk_level: solo ? 'high' : 'critical' };
    return { tool, ...labels, executor: { kind: 'mcp', server, name: tool === name ? undefined : name } };
  });
  const hosts = found.flatMap(({ server }) => ('url' in server ? new URL(server.url).host : []));
  const local = hosts.filter((host) => /^localhost(:|$)/.test(host));
  const context = {
    name: STARTER_CONTEXT,
    allowed_tools: tools.map(({ tool }) => tool),
    network_egress:
      hosts.length > 0 ? { allow: hosts, allow_private: local.length > 0 ? local : undefined } : undefined,
    self_approval: solo || undefined,
  };

  const document = new Document({
    tenant,
    servers: found.map(({ server }) => withoutSecrets(server, wanted)),
    tools,
    contexts: [context],
  });
  document.commentBefore = [
    ` yaml-language-server: $schema=./${SCHEMA_FILE}`,
    ' The actions and risks below follow what each server says of its own tools. Check them before you apply this.',
    ' low runs at once, medium and high wait for one person, and critical for two.',
  ].join('\n');
  (document.get('tools') as YAMLSeq<YAMLMap>).items.forEach((entry, at) => {
    const { upstream } = offered[at] as (typeof offered)[number];
    const about = (upstream.description ?? '').replaceAll(/[\s\p{C}]+/gu, ' ').slice(0, 100);
    entry.commentBefore =
      ` ${suggestionOf(upstream) ? '' : 'Its server gives no hint of its risk. '}${about}`.trimEnd();
    (entry.get('executor') as YAMLMap).flow = true;
  });
  return { text: document.toString({ lineWidth: 0 }), wanted };
}
