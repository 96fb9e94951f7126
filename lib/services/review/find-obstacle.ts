import { ineligibility, type Person } from '@/lib/domain/permissions';
import type { TargetState } from '@/lib/domain/policy/types';
import { heldStep } from '@/lib/domain/run/ballot';
import { isRenewable } from '@/lib/domain/run/commands/mark-stale';
import { Draft } from '@/lib/domain/run/draft';
import { recheck } from '@/lib/domain/run/recheck';
import { rollbackRefusal, undoneBy } from '@/lib/domain/run/rollback';
import type { Gate } from '@/lib/runtime/gate';
import { consult } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { targetChange } from '@/lib/views/review/target-change';
import type { Obstacle } from '@/lib/views/review/types';
import { readNamed, type Request } from './requests';

/** How many targets are read at once for one page. */
const AT_ONCE = 5;

/**
 * Why approving this request now would not make it run, as the check before dispatch would find. It reads the target
 * and shows it unmasked, so it answers only someone who may decide the request. Nothing is recorded in the run.
 */
export function findObstacle(
  gate: Gate,
  who: Person,
  { run_id, step: { step_id } }: Request,
): Promise<Obstacle | undefined> {
  return consult(gate, runRef(who, run_id), [step_id], ({ run }, facts) => {
    const draft = new Draft(run_id, run, facts);
    const step = heldStep(draft, step_id);
    if (step.status !== 'pending' || ineligibility(who, step.approval, facts.now)) return undefined;
    const { refusal, judgement } = recheck(draft, step);
    if (!refusal) return undefined;
    const { code, reason } = refusal;
    const shown = step.target_digest ? draft.blob<TargetState>(step.target_digest) : undefined;
    const left = undoneBy(draft)?.left;
    const moved = rollbackRefusal(left, judgement.undone)
      ? targetChange(left, judgement.undone)
      : targetChange(shown, judgement.target);
    return {
      code,
      reason,
      renewable: isRenewable(draft, code),
      moved: code === 'target_changed' ? moved : undefined,
    };
  });
}

/** By request, for those of `ids` that have one. */
export const listObstacles = service(
  { person: 'read_approvals' },
  async (gate, who, input: unknown): Promise<Record<string, Obstacle>> => {
    const waiting = (await readNamed(gate, who, input)).filter(({ step }) => step.status === 'pending');
    const found: Record<string, Obstacle> = {};
    async function look() {
      for (let request; (request = waiting.shift());) {
        const obstacle = await findObstacle(gate, who, request);
        if (obstacle) found[request.step.approval.approval_id] = obstacle;
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, look));
    return found;
  },
);
