import { FLAG_KINDS } from '@/lib/core/vocabulary';
import { LEASE_MARGIN_MS } from '@/lib/domain/run/lease';

export const TIMEOUT_MS = 2_000;
export const LEASE_MS = TIMEOUT_MS + LEASE_MARGIN_MS;
export const MAX_AMOUNT = 1_000;
export const GRANT_MS = 3_000;
/** Short enough for retention to be at work during every fault. */
export const KEPT_MS = { content_removed: 200, runs_removed: 1_500 };

const DAY_MS = 86_400_000;

interface Traits {
  approvers: number;
  /** The target does nothing twice for one Idempotency-Key. */
  idempotent?: true;
  lookup?: true;
  /** The gate reads the target first, which makes the dispatch a commit of its own. */
  readsTarget?: true;
  runByAgent?: true;
  /** The gate runs this statement with the call's key and amount. */
  sql?: string;
  /** Whoever is on call may decide too, after as long as the tool's time-out. */
  escalates?: true;
  /** The grant that its approvers may give. */
  grant?: { run: true } | { minutes: number };
}

const TRAITS = {
  plain: { approvers: 0 },
  keyed: { approvers: 0, idempotent: true },
  findable: { approvers: 0, lookup: true },
  held: { approvers: 1 },
  rechecked: { approvers: 1, readsTarget: true },
  critical: { approvers: 2, idempotent: true },
  local: { approvers: 0, runByAgent: true },
  local_held: { approvers: 1, runByAgent: true },
  inserting: {
    approvers: 1,
    lookup: true,
    sql: 'INSERT INTO payments (key, amount) VALUES ($1, $2) RETURNING key, amount',
  },
  updating: {
    approvers: 1,
    lookup: true,
    sql: 'UPDATE balances SET amount = $2, writes = writes + 1, at = now() WHERE key = $1 RETURNING key, amount',
  },
  escalating: { approvers: 1, escalates: true },
  for_a_run: { approvers: 1, grant: { run: true } },
  for_a_while: { approvers: 1, grant: { minutes: GRANT_MS / 60_000 } },
} satisfies Record<string, Traits>;

export type Tool = keyof typeof TRAITS;
export const TOOLS: Record<Tool, Traits> = TRAITS;

/** The key goes as a note, because a grant lets wording differ from its first call on. */
export function paramsOf({ tool, key }: { tool: Tool; key: string }, amount: number) {
  const { sql } = TOOLS[tool];
  return sql ? { query: sql, values: [key, amount] } : { note: key, amount };
}

export interface Targets {
  http: string;
  /** With none, there are no `sql` tools. */
  sql?: string;
}

function executorOf(tool: string, traits: Traits, targets: Targets, timeoutMs: number) {
  const timeout_seconds = timeoutMs / 1000;
  if (traits.runByAgent) return { kind: 'agent', timeout_seconds: timeout_seconds + LEASE_MARGIN_MS / 1000 };
  if (traits.sql) return { kind: 'sql', timeout_seconds, url: targets.sql };
  return {
    kind: 'http',
    timeout_seconds,
    url: `${targets.http}/write/${tool}`,
    idempotent: traits.idempotent,
    lookup_url: traits.lookup && `${targets.http}/lookup/{operation_id}`,
  };
}

export function configFor(targets: Targets, timeoutMs: number) {
  const escalation = {
    groups: ['desk'],
    escalate: [{ after_minutes: timeoutMs / 60_000, groups: ['oncall'] }],
  };
  const writes = Object.entries(TOOLS)
    .filter(([, { sql }]) => targets.sql || !sql)
    .map(([tool, traits]) => ({
      tool,
      risk_level: ['low', 'high', 'critical'][traits.approvers],
      ...(!traits.sql && { reversible: 'full', param_constraints: { amount: { max: MAX_AMOUNT } } }),
      approval_policy: { on_reject: 'replan', ...(traits.escalates && escalation) },
      // No grant frees a flagged call, and these calls differ only in wording and amount.
      ignore_flags: traits.grant && FLAG_KINDS,
      target: traits.readsTarget && { read: { tool: 'version' }, version: 'current.version' },
      executor: executorOf(tool, traits, targets, timeoutMs),
    }));
  const version = {
    kind: 'http',
    timeout_seconds: timeoutMs / 1000,
    method: 'GET',
    url: `${targets.http}/version`,
  };
  return {
    tenant: 'chaos',
    retention: { content_days: KEPT_MS.content_removed / DAY_MS, days: KEPT_MS.runs_removed / DAY_MS },
    tools: [...writes, { tool: 'version', action: 'read', risk_level: 'low', executor: version }],
    contexts: [
      {
        name: 'chaos',
        allowed_tools: ['*'],
        network_egress: {
          allow: [targets.http, targets.sql].flatMap((url) => (url ? new URL(url).host : [])),
        },
        // Rejections are routine here, and must not change what later calls need.
        autonomy: { rejections: 0, bad_spot_checks: 0 },
      },
    ],
  };
}
