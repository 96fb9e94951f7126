import { type CompiledContext, type Exemption, type Policy, servesEnvironment } from './compile';

interface Period {
  from: number;
  until: number;
  policy: Policy;
}

const periods = new WeakMap<Policy, Period>();

/** The policy with the exemptions and record modes that hold at `now`. As compiled, it has none of them. */
export function policyAt(policy: Policy, now: number): Policy {
  const known = periods.get(policy);
  if (known && known.from <= now && now < known.until) return known.policy;

  const ends = policy.config.contexts
    .flatMap((spec) =>
      [spec.record_mode_until ?? [], spec.exemptions?.map(({ until }) => until) ?? []].flat(),
    )
    .map(Date.parse);
  const contexts = new Map(
    [...policy.contexts].map(([name, context]) => [name, contextAt(policy, context, now)]),
  );
  const period = {
    from: Math.max(...ends.filter((end) => end <= now)),
    until: Math.min(...ends.filter((end) => end > now)),
    policy: { ...policy, contexts },
  };
  periods.set(policy, period);
  return period.policy;
}

function contextAt(policy: Policy, context: CompiledContext, now: number): CompiledContext {
  const { environment, exemptions = [], record_mode_until } = context.spec;
  const tools = new Map(context.tools);
  const exempt = new Map<string, Exemption>();
  for (const exemption of exemptions) {
    const tool = policy.tools.get(exemption.tool);
    if (!tool || tools.has(exemption.tool) || Date.parse(exemption.until) <= now) continue;
    if (!servesEnvironment(tool, environment)) continue;
    tools.set(exemption.tool, tool);
    exempt.set(exemption.tool, exemption);
  }
  return { ...context, tools, exempt, recording: Date.parse(record_mode_until ?? '') > now };
}
