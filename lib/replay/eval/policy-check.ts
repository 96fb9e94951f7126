import type { JsonObject } from '@/lib/core/json';
import { type CompiledTool, type Policy, usableTool } from '@/lib/domain/policy/compile';
import { evaluate, type PolicyFacts } from '@/lib/domain/policy/evaluate';
import type { LimitCharge, Verdict } from '@/lib/domain/policy/types';
import { type Parsed, understand } from '@/lib/domain/policy/understand';
import type { RunState } from '@/lib/domain/run/state';

/**
 * Judges one attempt's calls, as if no other run existed: a limit counts only these calls. What needs the gate's history
 * or the target is left out, which is flags, grants, autonomy and preconditions.
 */
export class PolicyCheck {
  private readonly used = new Map<string, number>();
  private calls = 0;
  private untrusted = false;

  constructor(
    readonly policy: Policy,
    private readonly parse: PolicyFacts['parse'],
  ) {}

  /** `tool` is as it stands for this call, which for a parsed one may be a read. */
  judge(
    { run_id, agent, context }: RunState,
    asked: { tool: string; params: JsonObject; cwd?: string },
  ): { verdict: Verdict; tool?: CompiledTool } {
    const call = {
      ...asked,
      context,
      run: { run_id, agent, calls: this.calls++, untrusted: this.untrusted },
    };
    const found: { charges: LimitCharge[]; parsed?: Parsed } = { charges: [] };
    const verdict = evaluate(this.policy, call, {
      autonomy: 'runs_alone',
      escape: () => undefined,
      usage: (charges) => (found.charges = charges).map(({ bucket }) => this.used.get(bucket) ?? 0),
      parse: (...what) => (found.parsed = this.parse(...what)),
    });
    const registered = usableTool(this.policy, context, asked.tool) ?? this.policy.tools.get(asked.tool);
    if (verdict.decision !== 'deny') {
      for (const { bucket, amount } of found.charges)
        this.used.set(bucket, (this.used.get(bucket) ?? 0) + amount);
      this.untrusted ||= registered?.spec.untrusted === true;
    }
    return {
      verdict,
      tool: registered && found.parsed ? understand(registered, found.parsed).tool : registered,
    };
  }
}
