import { serverWarnings, setAsideWarnings } from '@/lib/domain/config/servers/warnings';
import type { CompiledContext, CompiledTool, Policy } from '@/lib/domain/policy/compile';
import { type Endpoint, endpointOf, isLocalName } from '@/lib/domain/policy/egress';
import { hasRollback, isIrreversible } from '@/lib/domain/policy/grounds';
import { readersOf } from '@/lib/domain/policy/own-read';
import { selects } from '@/lib/domain/policy/select';
import { isParsed } from '@/lib/domain/policy/understand';

function toolWarnings({ spec }: CompiledTool): string[] {
  const lasting = isIrreversible(spec) && !hasRollback(spec);
  const firm = spec.risk_level === 'critical' ? 'critical' : lasting && 'irreversible, with no rollback';
  if (!firm) return [];
  if (spec.rules.some(({ then }) => then === 'allow')) {
    return [`tool ${spec.tool} is ${firm}, so its allow rules waive nothing`];
  }
  return spec.approval_policy.required || isParsed(spec)
    ? []
    : [`tool ${spec.tool} is ${firm}, so every call needs an approver`];
}

function passkeyWarnings({ spec }: CompiledTool): string[] {
  const { tool, approval_policy, rules, commands, risk_level } = spec;
  if (!approval_policy.passkey) return [];
  const isFirm = risk_level === 'critical' || isIrreversible(spec);
  const isWaived = !isFirm && rules.some(({ then }) => then === 'allow');
  const isAlone = !isFirm && !approval_policy.required && !isParsed(spec);
  return isWaived || isAlone || commands?.allow?.length
    ? [`tool ${tool} asks for a passkey, but some of its calls run with no approval, and nobody signs those`]
    : [];
}

function lacks({ host, port }: Endpoint): string {
  const both = isLocalName(host) ? ', which has to be in both allow and allow_private' : '';
  return `its network_egress lacks ${host}:${port}${both}`;
}

/** The context's tools that need a host which it may not reach. */
function shutOut({ tools, mayReach }: CompiledContext, policy: Policy) {
  return [...tools.values()].flatMap(({ spec, endpoint }) => {
    const needed = [endpoint, ...readersOf(spec).map((reader) => policy.tools.get(reader)?.endpoint)];
    const shut = needed.find((each) => each && !mayReach(each));
    return shut ? { tool: spec.tool, shut } : [];
  });
}

export interface LackingHost {
  context: string;
  host: string;
  /** It has to be in `allow_private` too. */
  local: boolean;
}

export function lackingHosts(policy: Policy): LackingHost[] {
  return [...policy.contexts].flatMap(([context, compiled]) => {
    const hosts = shutOut(compiled, policy).map(({ shut }) => [`${shut.host}:${shut.port}`, shut] as const);
    return [...new Map(hosts)].map(([host, shut]) => ({ context, host, local: isLocalName(shut.host) }));
  });
}

function contextWarnings(context: CompiledContext, policy: Policy): string[] {
  const { spec, mayReach } = context;
  const idle = [...spec.allowed_tools, ...spec.denied_tools]
    .filter((selector) => !policy.config.tools.some(selects([selector])))
    .map((selector) => (typeof selector === 'string' ? selector : JSON.stringify(selector)));
  const recording = spec.record_mode_until
    ? [`context ${spec.name} holds nothing for approval until ${spec.record_mode_until}`]
    : [];
  const closed = shutOut(context, policy).map(
    ({ tool, shut }) => `context ${spec.name} allows ${tool}, but ${lacks(shut)}`,
  );
  const start = spec.start && endpointOf(spec.start.url);
  return [
    ...idle.map((glob) => `context ${spec.name} lists ${glob}, which matches no tool`),
    ...closed,
    ...(start && !mayReach(start) ? [`context ${spec.name} has a start.url, but ${lacks(start)}`] : []),
    ...recording,
  ];
}

/** What is safe as written, but probably not what its author meant. */
export function policyWarnings(policy: Policy): string[] {
  return [
    ...[...policy.tools.values()].flatMap(toolWarnings),
    ...[...policy.tools.values()].flatMap(setAsideWarnings),
    ...[...policy.tools.values()].flatMap(passkeyWarnings),
    ...serverWarnings(policy),
    ...[...policy.contexts.values()].flatMap((context) => contextWarnings(context, policy)),
  ];
}
