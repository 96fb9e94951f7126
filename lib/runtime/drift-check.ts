import { messageOf } from '@/lib/core/errors';
import { digestOf } from '@/lib/core/hash';
import type { Outcome } from '@/lib/core/outcome';
import { remembered } from '@/lib/core/remembered';
import type { Server } from '@/lib/domain/config/schema';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import type { Draft } from '@/lib/domain/run/draft';
import { SignInNeeded } from '@/lib/outbound/connections/bearer';
import { usesOAuth } from '@/lib/outbound/connections/terms';
import { notSent } from '@/lib/outbound/refused';
import type { Gate } from './gate';
import { recordListing } from './record-listing';

/** A call that only goes to the approvers is checked again before it is sent, so its card need not wait for long. */
const CARD_PATIENCE_SECONDS = 5;

const SILENT = notSent(
  'target_unreachable',
  'The tool’s MCP server could not be reached, or did not list its tools.',
);
const NO_CREDENTIAL = notSent(
  'credential_unavailable',
  'A credential of the tool’s MCP server is not available.',
);

/** Why nothing may be sent to a server, if it could not be compared with its pins. */
type Finding = Outcome | undefined;

/** While calls to a server overlap, one comparison stands for this long. */
const BUSY_MS = 250;

interface Comparison {
  finding: Promise<Finding>;
  askers: number;
  /** Set once it has found nothing amiss, if it was shared. */
  standsUntil?: number;
  ended?: true;
}

const comparisonsOf = remembered<Gate, Map<string, Comparison>>(() => new Map());
const digestOfServer = remembered<Server, string>(digestOf);

const keyOf = (tenantId: string, server: Server) => `${tenantId} ${digestOfServer(server)}`;

/** The server has said that its tools have changed. */
export function forgetComparison(gate: Gate, tenantId: string, server: Server): void {
  comparisonsOf(gate).delete(keyOf(tenantId, server));
}

/**
 * Compares servers with their pins, each once, before a command relies on them. Drift is stored as a version of
 * the configuration and the command is then decided again, so the verdict rests on nothing but the record.
 */
export class DriftCheck {
  private readonly findings = new Map<string, Finding>();

  constructor(
    private readonly gate: Gate,
    private readonly tenantId: string,
  ) {}

  /** The work to do before these tools may be used, if there is any left. */
  due(tools: CompiledTool[], patienceSeconds = Infinity): (() => Promise<void>) | undefined {
    const tool = tools.find(({ server }) => server && !this.findings.has(keyOf(this.tenantId, server)));
    const server = tool?.server;
    if (!server) return undefined;
    const seconds = Math.min(tool.spec.executor.timeout_seconds, patienceSeconds);
    return async () =>
      void this.findings.set(keyOf(this.tenantId, server), await this.compare(server, seconds));
  }

  /** The same for all that a decision would send, or put before approvers. What people approved is always compared anew. */
  dueFor(draft: Draft): (() => Promise<void>) | undefined {
    const carded = draft.events.flatMap(({ event_type, payload }) => {
      const asks = event_type === 'tool_call' && payload.policy_decision === 'require_approval';
      return (asks && draft.policy.tools.get(payload.tool)) || [];
    });
    const unchecked = draft.sends.filter(
      ({ step_id, tool }) => draft.call(step_id).approval || !this.stands(tool),
    );
    return this.due(unchecked.map(({ tool }) => tool)) ?? this.due(carded, CARD_PATIENCE_SECONDS);
  }

  /** A server that answers calls but will not say what they do is sent none. */
  refusalOf({ server }: CompiledTool): Finding {
    return server && this.findings.get(keyOf(this.tenantId, server));
  }

  /** Under OAuth the listing also finds a token that has been withdrawn, in time to renew it. A call is sent only once. */
  private stands({ server }: CompiledTool): boolean {
    if (usesOAuth(server)) return false;
    const last = server && comparisonsOf(this.gate).get(keyOf(this.tenantId, server));
    return performance.now() < (last?.standsUntil ?? 0);
  }

  private async compare(server: Server, seconds: number): Promise<Finding> {
    const shared = comparisonsOf(this.gate);
    const key = keyOf(this.tenantId, server);
    const last = shared.get(key);
    const comparison: Comparison = last && !last.ended ? last : { finding: this.ask(server), askers: 0 };
    shared.set(key, comparison);
    comparison.askers += 1;
    let timer: NodeJS.Timeout | undefined;
    try {
      const late = new Promise<Finding>((resolve) => (timer = setTimeout(resolve, seconds * 1000, SILENT)));
      const finding = await Promise.race([comparison.finding, late]);
      if (!finding && comparison.askers > 1) comparison.standsUntil ??= performance.now() + BUSY_MS;
      return finding;
    } finally {
      clearTimeout(timer);
      comparison.ended = true;
      if (!comparison.standsUntil && shared.get(key) === comparison) shared.delete(key);
    }
  }

  private async ask(server: Server): Promise<Finding> {
    const { gate, tenantId } = this;
    let listing;
    try {
      listing = await gate.executors.listTools(tenantId, server);
    } catch (error) {
      gate.logger.warn(
        { tenant: tenantId, server: server.name, cause: messageOf(error) },
        'A server did not answer',
      );
      if (error instanceof SignInNeeded) return error.outcome;
      return (error as { code?: string }).code === 'credential_unavailable' ? NO_CREDENTIAL : SILENT;
    }
    await recordListing(gate, tenantId, server, listing);
    return undefined;
  }
}
