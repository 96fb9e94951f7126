import { can, type Staff } from '@/lib/domain/permissions';
import type { RunState } from '@/lib/domain/run/state';
import { RELATIVES_SHOWN, type Relative } from '@/lib/domain/timeline/types';
import type { Gate } from '@/lib/runtime/gate';
import { CONCERNS_APPROVERS } from '@/lib/services/runs/access';

/** One more of each relation than is shown, which tells the page that there are others. */
export async function readRelatives(gate: Gate, who: Staff, run: RunState): Promise<Relative[]> {
  const related = (relation: Relative['relation'], condition: string) => `(
    SELECT '${relation}' AS relation, run_id, agent, status FROM runs r
    WHERE tenant_id = $1 AND ${condition} AND ${can(who, 'read_all_runs') ? 'true' : CONCERNS_APPROVERS}
    ORDER BY started_at, run_id LIMIT ${RELATIVES_SHOWN + 1})`;
  const { rows } = await gate.db.pool.query<Relative>(
    [related('parent', 'run_id = $3'), related('child', 'root_run_id = $4 AND parent_run_id = $2')].join(
      ' UNION ALL ',
    ),
    [who.tenantId, run.run_id, run.parent_run_id, run.root_run_id ?? run.run_id],
  );
  return rows;
}
