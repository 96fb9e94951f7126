import { GateError, isGateError } from '@/lib/core/errors';
import { digestOf } from '@/lib/core/hash';
import { LIMITS } from '@/lib/core/limits';
import type { List } from '@/lib/core/wire';
import type { Scope } from '@/lib/domain/grants/scope';
import { actorOf } from '@/lib/domain/permissions';
import { checkVoter, rightOf } from '@/lib/domain/run/ballot';
import { Draft } from '@/lib/domain/run/draft';
import { approvalIdOf, type GrantBar, offerOn } from '@/lib/domain/run/grants';
import { judgeAgain } from '@/lib/domain/run/recheck';
import type { RunState } from '@/lib/domain/run/state';
import { changeTenant } from '@/lib/log/change-tenant';
import { readGrants } from '@/lib/log/grants';
import { runsOf } from '@/lib/queries/runs/runs';
import type { Gate } from '@/lib/runtime/gate';
import { standingAmong } from '@/lib/runtime/grants';
import { consult, transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import { masksFor } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { findApproval } from './load-approval';

export type GrantOffer = { scope: Scope; scope_hash: string } | { barred: GrantBar };

/** What "and the like" would cover for this request. Nothing is recorded. */
export const offerGrant = service(
  { person: 'decide' },
  async (gate, person, approvalId: string): Promise<GrantOffer> => {
    const { run_id, step_id } = await findApproval(gate, person, approvalId);
    const scope = await consult(gate, runRef(person, run_id), [step_id], ({ run }, facts) => {
      const draft = new Draft(run_id, run, facts);
      const step = checkVoter(draft, person, step_id);
      return offerOn(draft, step, judgeAgain(draft, step), rightOf(draft, person, step));
    });
    return typeof scope === 'string' ? { barred: scope } : { scope, scope_hash: digestOf(scope) };
  },
);

/** Offers a new grant to the requests that were waiting, oldest first. One that it misses goes on waiting. */
export async function freeWaiting(
  gate: Gate,
  tenantId: string,
  { context, agent, run_id }: RunState,
  tool: string,
  thisRun?: true,
) {
  const waiting = await gate.db.prisma.approval.findMany({
    where: {
      tenant_id: tenantId,
      status: 'pending',
      context,
      agent,
      tool,
      approvers_required: 1,
      flags: { isEmpty: true },
      ...(thisRun && { run_id }),
    },
    select: { run_id: true, step_id: true },
    orderBy: { requested_at: 'asc' },
    take: LIMITS.grantUses * 2,
  });
  for (const { run_id: runId, step_id } of waiting)
    await gate.background.run('apply a grant', { tenantId, runId }, () =>
      transact(gate, { tenantId, runId }, { kind: 'apply_grant', step_id }),
    );
}

export interface GrantItem {
  grant_id: string;
  approval_id: string;
  context: string;
  agent: string;
  tool: string;
  by: string;
  given_at: string;
  until: string;
  /** Set if it holds for one run alone. */
  run_id?: string;
  uses: number;
  most_uses: number;
  /** Left out if the tool has fields that this reader may not see. */
  covers?: Scope;
}

/** Those that could free a call now. */
export const listGrants = service('read_approvals', async (gate, who): Promise<List<GrantItem>> => {
  const given = await readGrants(gate.db, who.tenantId, gate.clock.now());
  const runs = await runsOf(gate.db, who.tenantId, given);
  const open = given.filter(
    ({ uses, run_id, step }) =>
      uses < LIMITS.grantUses && (!step.gave.this_run || runs.get(run_id)?.status === 'running'),
  );
  const standing = await standingAmong(gate, await gate.authorities.current(who.tenantId), open);
  const masks = await masksFor(gate, who, standing);
  const items = standing.map(({ run_id, context, agent, uses, scope, step }) => {
    const { grant_id, by, at, until, this_run } = step.gave;
    const { tool, approval } = step;
    const covers = masks.hides(step) ? undefined : scope;
    return {
      grant_id,
      approval_id: approval.approval_id,
      context,
      agent,
      tool,
      by,
      given_at: at,
      until,
      run_id: this_run && run_id,
      uses,
      most_uses: LIMITS.grantUses,
      covers,
    };
  });
  return { items, next_cursor: null };
});

export const revokeGrant = service('operate', async (gate, who, grant_id: string) => {
  const { run_id, step_id } = await findApproval(gate, who, approvalIdOf(String(grant_id))).catch(
    (error: unknown) => {
      throw isGateError(error) && error.code === 'approval_not_found'
        ? new GateError('not_found', 'There is no such grant.')
        : error;
    },
  );
  const person = who.kind === 'person' ? who : undefined;
  const { draft } = await transact(gate, runRef(who, run_id), {
    kind: 'revoke_grant',
    ...(person && { person }),
    step_id,
  });
  const revoked = { grant_id: draft.call(step_id).gave?.grant_id ?? '' };
  // This raises the authority version, so a call that was judged a moment ago is judged again before it commits.
  await changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async () => ({
    events: [{ event_type: 'grant_revoked', payload: revoked }],
    value: undefined,
  }));
  return revoked;
});
