import { canonicalJson } from '@/lib/core/hash';
import { driftDigest, isHeld, pinsOf } from '@/lib/domain/config/servers/drift';
import { upstreamDigest, upstreamOf } from '@/lib/domain/policy/compile-tool';
import type { Definitions } from '@/lib/domain/policy/types';
import type { Config } from './schema';
import { asWritten } from './tool-schema';

function changedKeys(before: object, after: object): string[] {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const keys = new Set([...is.keys(), ...was.keys()]);
  return [...keys].filter((key) => canonicalJson([was.get(key)]) !== canonicalJson([is.get(key)]));
}

function listChanges<Entry extends object>(
  kind: string,
  before: Entry[],
  after: Entry[],
  nameOf: (entry: Entry) => string,
): string[] {
  const earlier = new Map(before.map((entry) => [nameOf(entry), entry]));
  const kept = new Set(after.map(nameOf));
  const present = after.flatMap((entry) => {
    const old = earlier.get(nameOf(entry));
    if (!old) return [`${kind} ${nameOf(entry)} added`];
    const keys = changedKeys(old, entry);
    return keys.length > 0 ? [`${kind} ${nameOf(entry)} changed: ${keys.join(', ')}`] : [];
  });
  const gone = [...earlier.keys()].filter((name) => !kept.has(name));
  return [...present, ...gone.map((name) => `${kind} ${name} ${kind === 'tool' ? 'retired' : 'removed'}`)];
}

function retentionChanges({ retention: before }: Config, { retention: after }: Config): string[] {
  const keys = changedKeys(before ?? {}, after ?? {});
  if (keys.length === 0) return [];
  return [
    before && after ? `retention changed: ${keys.join(', ')}` : `retention ${after ? 'added' : 'removed'}`,
  ];
}

/** One line an entry. They go into the log, so they name keys and never values. Order alone is no change. */
export function describeChanges(before: Config, after: Config): string[] {
  return [
    ...listChanges('environment', before.environments ?? [], after.environments ?? [], ({ name }) => name),
    ...retentionChanges(before, after),
    ...listChanges('server', before.servers, after.servers, ({ name }) => name),
    ...listChanges('tool', before.tools.map(asWritten), after.tools.map(asWritten), ({ tool }) =>
      String(tool),
    ),
    ...listChanges('context', before.contexts, after.contexts, ({ name }) => name),
    ...listChanges('channel', before.channels ?? [], after.channels ?? [], ({ name }) => name),
    ...listChanges('alert_rule', before.alert_rules ?? [], after.alert_rules ?? [], ({ kind }) => kind),
  ];
}

/** What is now pinned or held otherwise of tools that were already registered. */
export function describeDefinitionChanges(
  before: { config: Config; definitions: Definitions },
  after: { config: Config; definitions: Definitions },
): string[] {
  const servers = Object.entries(after.definitions).flatMap(([name, is]) => {
    const was = pinsOf(before.definitions, name);
    if (was && was.version !== is.version) return [`server ${name} pinned at another version`];
    if (was && was.instructions !== is.instructions) return [`server ${name} pinned with other instructions`];
    if (was && (was.drift?.instructions === undefined) !== (is.drift?.instructions === undefined)) {
      const now =
        is.drift?.instructions === undefined
          ? 'its pinned instructions again'
          : 'other instructions than were pinned';
      return [`server ${name} gives ${now}`];
    }
    const moved = was?.drift && is.drift && driftDigest(was.drift) !== driftDigest(is.drift);
    return moved ? [`server ${name} differs from its pins in another way`] : [];
  });
  const tools = after.config.tools.flatMap((tool) => {
    const old = before.config.tools.find((other) => other.tool === tool.tool);
    const [was, is] = [old && upstreamOf(old, before.definitions), upstreamOf(tool, after.definitions)];
    if (!old || !is) return [];
    if (!was) return [`tool ${tool.tool} defined by its server`];
    const lines =
      upstreamDigest(was) === upstreamDigest(is) ? [] : [`tool ${tool.tool} redefined by its server`];
    const [wasHeld, held] = [isHeld(old, before.definitions), isHeld(tool, after.definitions)];
    if (wasHeld === held) return lines;
    return [
      ...lines,
      `tool ${tool.tool} ${held ? 'held: its server has changed' : 'released from its hold'}`,
    ];
  });
  return [...servers, ...tools];
}
