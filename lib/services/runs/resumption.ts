import type { Resumption } from '@/lib/core/wire-records';
import type { Agent } from '@/lib/domain/permissions';
import { recordAnswer } from '@/lib/domain/run/answers';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import type { RecordStep } from '@/lib/domain/run/state';
import { parseStep, readRunBlobs } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { ownRun } from './own';

/** What an agent that starts again needs before it repeats its first step. */
export async function getResumption(gate: Gate, agent: Agent, runId: string): Promise<Resumption> {
  const { ref, run } = await ownRun(gate, agent, runId);
  const { rows } = await gate.db.pool.query<{ state: string }>(
    `SELECT state FROM steps WHERE tenant_id = $1 AND run_id = $2 AND kind = 'record'
       AND (step_id = $3 OR state LIKE '%"type":"order"%') ORDER BY seq`,
    [ref.tenantId, ref.runId, run.agent_state],
  );
  const steps = rows.map(({ state }) => parseStep(state) as RecordStep);
  const blobs = await readRunBlobs(gate.db, ref, [
    run.brief_digest,
    ...steps.map((step) => step.output_digest),
  ]);
  const answers = (type: string) =>
    steps.filter((step) => step.type === type).map((step) => recordAnswer(runId, step, blobs));
  const [state] = answers('state');
  return {
    goal: blobs.get<BriefBlob>(run.brief_digest)?.goal,
    order: answers('order').flatMap(({ output }) => [output].flat().filter((id) => typeof id === 'string')),
    state: state?.output === undefined ? undefined : { step_id: state.step_id, output: state.output },
  };
}
