import { same } from '@/lib/core/canonical';
import { GateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { checkDefinitions } from '@/lib/domain/config/check-definitions';
import { pickDefinitions } from '@/lib/domain/config/definitions';
import { checkConfig, label } from '@/lib/domain/config/load';
import type { Problem } from '@/lib/domain/config/problems';
import { RETENTION_ENTRY } from '@/lib/domain/config/retention';
import type { Config } from '@/lib/domain/config/schema';
import { asWritten } from '@/lib/domain/config/tool-schema';
import type { Definitions } from '@/lib/domain/policy/types';

export const ENTRY_KINDS = [
  'environment',
  'server',
  'tool',
  'context',
  'channel',
  'alert_rule',
  'definitions',
  'retention',
] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];

export interface Setup {
  config: Config;
  definitions: Definitions;
}

/** One named entry of a configuration, as it was and as it would be. `null` is its absence. */
export interface Edit<Kind = EntryKind> {
  kind: Kind;
  name: string;
  before: JsonObject | null;
  after: JsonObject | null;
}

function entriesOf({ config, definitions }: Setup, kind: EntryKind): Map<string, JsonObject> {
  const named = {
    environment: () => (config.environments ?? []).map((environment) => [environment.name, environment]),
    server: () => config.servers.map((server) => [server.name, server]),
    tool: () => config.tools.map((tool) => [tool.tool, asWritten(tool)]),
    context: () => config.contexts.map((context) => [context.name, context]),
    channel: () => (config.channels ?? []).map((channel) => [channel.name, channel]),
    alert_rule: () => (config.alert_rules ?? []).map((rule) => [rule.kind, rule]),
    definitions: () => Object.entries(definitions),
    retention: () => (config.retention ? [[RETENTION_ENTRY, config.retention]] : []),
  }[kind]();
  return new Map(named as unknown as [string, JsonObject][]);
}

export function entryOf(setup: Setup, kind: EntryKind, name: string): JsonObject | null {
  return entriesOf(setup, kind).get(name) ?? null;
}

export function editsBetween(before: Setup, after: Setup): Edit[] {
  return ENTRY_KINDS.flatMap((kind) => {
    const [was, is] = [entriesOf(before, kind), entriesOf(after, kind)];
    return [...new Set([...was.keys(), ...is.keys()])]
      .map((name) => ({ kind, name, before: was.get(name) ?? null, after: is.get(name) ?? null }))
      .filter((edit) => !same(edit.before, edit.after));
  });
}

/** The edits whose entries someone else has changed since they were made. */
export function conflictsOf(current: Setup, edits: Edit[]): Edit[] {
  return edits.filter(({ kind, name, before, after }) => {
    const now = entryOf(current, kind, name);
    return !same(now, before) && !same(now, after);
  });
}

/**
 * The configuration with the edits made, checked as a file would be. Pinned definitions stay as they are:
 * `answered` only fills gaps. An issue's path starts with its entry's kind and name.
 */
export function applyEdits(current: Setup, edits: Edit[], answered: Definitions = {}): Setup {
  const edited = (kind: EntryKind) => {
    const entries = entriesOf(current, kind);
    for (const { name, after } of edits.filter((edit) => edit.kind === kind)) {
      if (after) entries.set(name, after);
      else entries.delete(name);
    }
    return entries;
  };
  const [environments, channels, alert_rules] = [
    edited('environment'),
    edited('channel'),
    edited('alert_rule'),
  ];
  const lists = {
    ...(environments.size > 0 && { environments }),
    servers: edited('server'),
    tools: edited('tool'),
    contexts: edited('context'),
    ...(channels.size > 0 && { channels }),
    ...(alert_rules.size > 0 && { alert_rules }),
  };
  const retention = edited('retention').get(RETENTION_ENTRY);
  const written = {
    tenant: current.config.tenant,
    ...(retention && { retention }),
    ...Object.fromEntries(Object.entries(lists).map(([key, list]) => [key, [...list.values()]])),
  };
  const errorFor = (problems: Problem[]) => {
    const issues = problems.map(({ path: [list, index, ...rest], message }) => {
      if (list === 'retention') return { path: [list, RETENTION_ENTRY, index ?? [], rest].flat(), message };
      const name = [...(lists[list as keyof typeof lists]?.keys() ?? [])][Number(index)] ?? '';
      return { path: [String(list).replace(/s$/, ''), name, ...rest], message };
    });
    const lines = problems.map(({ path, message }) => `${label(path, written)}: ${message}`);
    return new GateError('invalid_config', lines.join('\n'), { issues });
  };

  const { config } = checkConfig(written, errorFor);
  const pinned = Object.fromEntries(edited('definitions'));
  const definitions = pickDefinitions(config, pinned as unknown as Definitions, answered);
  const problems = checkDefinitions(config, definitions, answered);
  if (problems.length > 0) throw errorFor(problems);
  return { config, definitions };
}
