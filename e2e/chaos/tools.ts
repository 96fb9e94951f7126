import { LEASE_MARGIN_MS } from '@/lib/domain/run/lease';

export const TIMEOUT_MS = 2_000;
export const LEASE_MS = TIMEOUT_MS + LEASE_MARGIN_MS;
export const MAX_AMOUNT = 1_000;

interface Traits {
  approvers: number;
  /** The target does nothing twice for one Idempotency-Key. */
  idempotent?: true;
  lookup?: true;
  /** The gate reads the target first, which makes the dispatch a commit of its own. */
  readsTarget?: true;
  runByAgent?: true;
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
} satisfies Record<string, Traits>;

export type Tool = keyof typeof TRAITS;
export const TOOLS: Record<Tool, Traits> = TRAITS;

export function configFor(targetUrl: string, timeoutMs = TIMEOUT_MS) {
  const http = { kind: 'http', timeout_seconds: timeoutMs / 1000 };
  const writes = Object.entries(TOOLS).map(([tool, traits]) => ({
    tool,
    risk_level: ['low', 'high', 'critical'][traits.approvers],
    reversible: 'full',
    param_constraints: { amount: { max: MAX_AMOUNT } },
    approval_policy: { on_reject: 'replan' },
    target: traits.readsTarget && { read: { tool: 'version' }, version: 'current.version' },
    executor: traits.runByAgent
      ? { kind: 'agent', timeout_seconds: (timeoutMs + LEASE_MARGIN_MS) / 1000 }
      : {
          ...http,
          url: `${targetUrl}/write/${tool}`,
          idempotent: traits.idempotent,
          lookup_url: traits.lookup && `${targetUrl}/lookup/{operation_id}`,
        },
  }));
  const version = { ...http, method: 'GET', url: `${targetUrl}/version` };
  return {
    tenant: 'chaos',
    tools: [...writes, { tool: 'version', action: 'read', risk_level: 'low', executor: version }],
    contexts: [
      {
        name: 'chaos',
        allowed_tools: ['*'],
        network_egress: { allow: [new URL(targetUrl).host] },
        // Rejections are routine here, and must not change what later calls need.
        autonomy: { rejections: 0 },
      },
    ],
  };
}
