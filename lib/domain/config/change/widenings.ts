import { same } from '@/lib/core/canonical';
import { hasServer } from '@/lib/domain/config/plan-apply';
import { RETENTION_ENTRY, shortenedKeys } from '@/lib/domain/config/retention';
import type { Config } from '@/lib/domain/config/schema';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import type { CompiledContext, CompiledTool, Policy } from '@/lib/domain/policy/compile';
import { readersOf } from '@/lib/domain/policy/own-read';
import { unregisteredTool } from '@/lib/domain/policy/unregistered';
import { looserContextKeys, looserToolKeys } from './looser';
import { watchWidenings } from './watch-widenings';

/** One way in which a change may let agents do more, or have the record go sooner. What cannot be shown to narrow counts. */
export interface Widening {
  kind: 'tool' | 'context' | 'environment' | 'retention' | 'channel' | 'alert_rule';
  name: string;
  /** The key that changed; or `gains` with `tool`; or `server` or `definition` for what stands behind a tool. */
  key: string;
  tool?: string;
}

export function isReviewed({ environments = [] }: Config, environment: string): boolean {
  return environments.find(({ name }) => name === environment)?.review ?? true;
}

export function wideningsOf(before: Policy, after: Policy): Widening[] {
  const guards = (context: CompiledContext | undefined) =>
    context && [before, after].some(({ config }) => isReviewed(config, context.spec.environment));
  const guarded = [...after.contexts.values()].filter(
    (context) => guards(context) || guards(before.contexts.get(context.spec.name)),
  );
  const freed = (after.config.environments ?? []).filter(
    ({ name, review }) => !review && isReviewed(before.config, name),
  );
  const inUse = new Set(
    guarded.flatMap(({ tools, spec }) => [
      ...tools.keys(),
      ...(spec.exemptions ?? []).map(({ tool }) => tool),
    ]),
  );
  for (const { spec } of after.tools.values()) {
    if (inUse.has(spec.tool)) for (const reader of readersOf(spec)) inUse.add(reader);
  }
  const shortened = shortenedKeys(before.config.retention, after.config.retention);
  return [
    ...shortened.map((key): Widening => ({ kind: 'retention', name: RETENTION_ENTRY, key })),
    ...freed.map(({ name }): Widening => ({ kind: 'environment', name, key: 'review' })),
    ...guarded.flatMap((context) => ofContext(before.contexts.get(context.spec.name), context)),
    ...guarded.flatMap(({ spec }) => ofRetired(before, after, spec.name)),
    ...[...inUse].flatMap((tool) => ofTool(before.tools.get(tool), after.tools.get(tool))),
    ...watchWidenings(before.config, after.config),
  ];
}

function ofContext(before: CompiledContext | undefined, after: CompiledContext): Widening[] {
  const of = { kind: 'context', name: after.spec.name } as const;
  const lent = before ? [] : (after.spec.exemptions ?? []).map(({ tool }) => tool);
  const gained = [...after.tools.keys(), ...lent].filter((tool) => !before?.tools.has(tool));
  // These give something with no registered tool, so a new context gains them too.
  const toolless = (['models', 'ask_unregistered'] as const).filter((key) => after.spec[key]);
  const keys: string[] = before ? looserContextKeys(before.spec, after.spec) : toolless;
  const deniesLess = before?.spec.denied_tools.some(
    (was) => !after.spec.denied_tools.some((is) => same(was, is)),
  );
  if (deniesLess && after.spec.ask_unregistered) keys.push('denied_tools');
  return [...gained.map((tool) => ({ ...of, key: 'gains', tool })), ...keys.map((key) => ({ ...of, key }))];
}

/** Where unregistered tools go to a person, retiring a tool frees it of its rules. */
function ofRetired(before: Policy, after: Policy, name: string): Widening[] {
  return [...before.tools.keys()]
    .filter((tool) => unregisteredTool(after, name, tool))
    .map((tool) => ({ kind: 'context', name, key: 'gains', tool }));
}

function ofTool(before: CompiledTool | undefined, after: CompiledTool | undefined): Widening[] {
  if (!before || !after) return [];
  const keys = looserToolKeys(before.spec, after.spec);
  if (!same(before.server, after.server)) keys.push('server');
  const redefined = before.upstream && after.upstream && !same(before.upstream, after.upstream);
  if (redefined || (after.instructions && after.instructions !== before.instructions))
    keys.push('definition');
  return keys.map((key) => ({ kind: 'tool', name: after.spec.tool, key }));
}

export function describeWidening({ kind, name, key, tool }: Widening): string {
  if (kind === 'retention') return `retention keeps less: ${key}`;
  if (kind === 'environment') return `environment ${name} no longer needs a second admin`;
  if (kind === 'channel' || kind === 'alert_rule') return `${kind} ${name} changes who is told what: ${key}`;
  return key === 'gains'
    ? `context ${name} gains the tool ${tool}`
    : `${kind} ${name} may allow more: ${key}`;
}

/** The servers and tools through which the change would have the gate start a program that it does not start now. */
export function newPrograms(before: Config, after: Config): { servers: string[]; tools: string[] } {
  const servers = after.servers.filter((server) => 'command' in server && !hasServer(before, server));
  const tools = after.tools.filter(
    ({ executor }) =>
      abilitiesOf(executor).program && !before.tools.some((old) => same(old.executor, executor)),
  );
  return { servers: servers.map(({ name }) => name), tools: tools.map(({ tool }) => tool) };
}
