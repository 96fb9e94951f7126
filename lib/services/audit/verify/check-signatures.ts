import type { RunEvent } from '@/lib/domain/run/events';
import { readKeys } from '@/lib/log/seals/read-seals';
import { toolsAskingForPasskeys, VoteCheck } from '@/lib/proof/signed-votes';
import type { Place } from '@/lib/queries/audit/walks';
import type { Verification } from './verification';

type Numbered = RunEvent & { seq: number };

/** Takes a run's events as they are read, and keeps those of the calls that signatures could matter to. */
export class RunSignatures {
  private readonly steps = new Set<string | null>();
  private readonly events: Numbered[] = [];

  constructor(
    private readonly check: Verification,
    private readonly run: Place & { run_id: string },
  ) {}

  take(event: Numbered): void {
    const matters =
      event.event_type === 'tool_call' &&
      (event.payload.policy_decision === 'require_approval' ||
        this.check.signedTools.includes(event.payload.tool));
    if (matters) this.steps.add(event.step_id);
    if (this.steps.has(event.step_id)) this.events.push(event);
  }

  async report(): Promise<void> {
    const { check, run, events } = this;
    if (events.length === 0) return;
    const asking = new Map<number, string[]>();
    for (const { event_type, payload } of events) {
      if (event_type !== 'tool_call') continue;
      const version = payload.facts.config_version;
      asking.set(version, await this.toolsAskingAt(version));
    }
    const isSigned = events.some((event) => event.event_type === 'approval_vote' && event.payload.passkey);
    const votes = new VoteCheck({
      ...run,
      // Whether these are the installation's own is the check of the seals.
      keys: isSigned ? await readKeys(check.db).catch(() => []) : [],
      signedTools: check.signedTools,
      isAskedFor: ({ tool, facts }) => asking.get(facts.config_version)?.includes(tool) ?? false,
    });
    for (const event of events) {
      const problem = votes.problemWith(event);
      if (problem) check.fault(run, problem, event.seq);
    }
    check.checked.signed_votes += votes.votes.signed.length;
  }

  private async toolsAskingAt(version: number): Promise<string[]> {
    const [{ db, askingForPasskeys }, { tenant_id }] = [this.check, this.run];
    const key = `${version} ${tenant_id}`;
    const known = askingForPasskeys.get(key);
    if (known) return known;
    const row = await db.prisma.configVersion.findFirst({
      where: { tenant_id, version },
      select: { config: true },
    });
    const tools = toolsAskingForPasskeys(row?.config);
    askingForPasskeys.set(key, tools);
    return tools;
  }
}
