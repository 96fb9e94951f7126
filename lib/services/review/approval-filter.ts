import { z } from 'zod';
import { APPROVAL_STATUSES, RISK_LEVELS } from '@/lib/core/vocabulary';
import { searchText } from '@/lib/core/wire';
import type { Prisma } from '@/lib/db/generated/client';
import { APPROVER, type GrantedAt, groupRight, isDuring } from '@/lib/domain/access';
import { can, type Staff } from '@/lib/domain/permissions';
import { containing } from '@/lib/queries/json-text';
import type { Gate } from '@/lib/runtime/gate';
import { marksFor } from '@/lib/services/runs/marks';

export const ApprovalFilter = z.object({
  status: z.enum([...APPROVAL_STATUSES, 'decided']).optional(),
  /** Among pending requests, those that wait for this person's vote or mention them. Among others, those that they voted on. */
  mine: z.union([z.boolean(), z.stringbool()]).optional(),
  q: searchText.optional(),
  tool: searchText.optional(),
  agent: searchText.optional(),
  run_id: searchText.optional(),
  risk_level: z.enum(RISK_LEVELS).optional(),
  environment: searchText.optional(),
});
export type ApprovalFilter = z.infer<typeof ApprovalFilter>;

export async function approvalsWhere(
  gate: Gate,
  who: Staff,
  filter: ApprovalFilter,
): Promise<Prisma.ApprovalWhereInput> {
  const { status, mine, q, tool, agent, run_id, risk_level, environment } = filter;
  const words = q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const conditions = words.length > 0 ? await matching(gate, who, words) : [];
  if (status === 'pending') conditions.push({ status, expires_at: { gt: new Date(gate.clock.now()) } });
  else if (status) conditions.push(status === 'decided' ? { closed_at: { not: null } } : { status });
  if (mine)
    conditions.push(
      status === 'pending'
        ? needing(who, gate.clock.now())
        : { decisions: { some: { user_id: userOf(who) } } },
    );
  if (environment) {
    const { policy } = await gate.authorities.current(who.tenantId);
    const contexts = policy.config.contexts.filter((context) => context.environment === environment);
    conditions.push({ context: { in: contexts.map((context) => context.name) } });
  }
  return { tenant_id: who.tenantId, tool, agent, run_id, risk_level, AND: conditions };
}

/** A search would spell out a masked value letter by letter, so a masked request is found by its names alone. */
async function matching(gate: Gate, who: Staff, words: string[]): Promise<Prisma.ApprovalWhereInput[]> {
  const masked = (await marksFor(gate, who))
    .tools()
    .map(({ tool, until }) => ({ tool, requested_at: { lt: until } }));
  const readable: Prisma.ApprovalWhereInput = {
    OR: [
      { NOT: { OR: masked } },
      {
        status: 'pending',
        expires_at: { gt: new Date(gate.clock.now()) },
        ...waitingFor(who, gate.clock.now()),
      },
      ...(can(who, 'decide') ? [{ decisions: { some: { user_id: userOf(who) } } }] : []),
    ],
  };
  return words.map((word) => {
    const held = containing(word);
    if (masked.length === 0) return { search_text: held };
    const name = { ...held, mode: 'insensitive' } as const;
    return {
      OR: [{ search_text: held, ...readable }, { tool: name }, { agent: name }, { run_id: name }],
    };
  });
}

function userOf(who: Staff): string {
  return who.kind === 'person' ? who.userId : '';
}

/** `rightTo` as a query. */
export function waitingFor(who: Staff, now: number): Prisma.ApprovalWhereInput {
  if (who.kind !== 'person' || !can(who, 'decide')) return { approval_id: { in: [] } };
  const lent = (who.standsInFor ?? [])
    .filter((one) => one.groups.length > 0 && isDuring(one, now))
    .map(({ user_id, groups, granted_at, given_at }) => ({
      AND: [...mayCount(user_id, granted_at, given_at), { OR: inGroups(groups, granted_at) }],
    }));
  return {
    AND: [
      ...mayCount(who.userId, who.grantedAt, who.signIn?.given_at),
      { OR: [{ groups: { isEmpty: true } }, ...inGroups(who.groups, who.grantedAt), ...lent] },
    ],
  };
}

const after = (at?: string) => (at ? { requested_at: { gt: at } } : {});

const inGroups = (groups: string[], grantedAt?: GrantedAt) =>
  groups.map((has) => ({ groups: { has }, ...after(grantedAt?.[groupRight(has)]) }));

function mayCount(user_id: string, grantedAt?: GrantedAt, givenAt?: string): Prisma.ApprovalWhereInput[] {
  return [
    { decisions: { none: { OR: [{ user_id }, { stand_in_for: user_id }] } } },
    after(givenAt),
    after(grantedAt?.[APPROVER]),
    { OR: [{ excluded_user_id: null }, { excluded_user_id: { not: user_id } }] },
  ];
}

/** A pending request also needs someone whom a comment on it mentions, until they have answered or voted. */
function needing(who: Staff, now: number): Prisma.ApprovalWhereInput {
  return { OR: [waitingFor(who, now), { mentioned: { has: userOf(who) } }] };
}
