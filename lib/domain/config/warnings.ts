import type { CompiledContext, CompiledTool, Policy } from '@/lib/domain/policy/compile';
import { globMatcher } from '@/lib/domain/policy/glob';
import { isIrreversible } from '@/lib/domain/policy/grounds';

function toolWarnings({ spec }: CompiledTool): string[] {
  const firm =
    spec.risk_level === 'critical' ? 'critical' : isIrreversible(spec) && 'irreversible, with no rollback';
  if (!firm) return [];
  if (spec.rules.some(({ then }) => then === 'allow')) {
    return [`tool ${spec.tool} is ${firm}, so its allow rules waive nothing`];
  }
  return spec.approval_policy.required
    ? []
    : [`tool ${spec.tool} is ${firm}, so every call needs an approver`];
}

function contextWarnings({ spec, tools, mayReach }: CompiledContext, policy: Policy): string[] {
  const names = [...policy.tools.keys()];
  const idle = [...spec.allowed_tools, ...spec.denied_tools].filter(
    (glob) => !names.some(globMatcher([glob])),
  );
  const closed = [...tools.values()].flatMap(({ spec: { tool, target }, endpoint }) => {
    const needed = [endpoint, target && policy.tools.get(target.read.tool)?.endpoint];
    const shut = needed.find((each) => each && !mayReach(each));
    return shut
      ? [`context ${spec.name} allows ${tool}, but its network_egress lacks ${shut.host}:${shut.port}`]
      : [];
  });
  return [...idle.map((glob) => `context ${spec.name} lists ${glob}, which matches no tool`), ...closed];
}

/** What is safe as written, but probably not what its author meant. */
export function policyWarnings(policy: Policy): string[] {
  return [
    ...[...policy.tools.values()].flatMap(toolWarnings),
    ...[...policy.contexts.values()].flatMap((context) => contextWarnings(context, policy)),
  ];
}
