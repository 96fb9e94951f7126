import type { Ending } from '@/lib/core/wire-hooks';
import { outcomeOf } from '@/lib/domain/coding/endings';
import type { Agent } from '@/lib/domain/permissions';
import type { Parsed } from '@/lib/domain/policy/understand';
import { type CallStep, stepOfUse } from '@/lib/domain/run/state';
import { readLatestCalls, readRun } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';

/** It was claimed, and its client has yet to say how it ended. */
export const awaitsEnding = ({ status, answered }: CallStep) =>
  status === 'executing' || (status === 'unknown' && !answered);

/** Records how a use ended. A client also tells of uses that the gate never let run, and those are passed over. */
export async function endUse(
  gate: Gate,
  agent: Agent,
  { run_id, use_id }: { run_id: string; use_id: string },
  ending: Ending,
  { cut, looked_up }: { cut?: boolean; looked_up?: boolean } = {},
): Promise<void> {
  const ref = runRef(agent, run_id);
  const read = async (step_id: string) =>
    (await readLatestCalls(gate.db, agent.tenantId, [{ run_id, step_id }]))[0];
  const own = await read(use_id);
  const run = own ? undefined : await readRun(gate.db, ref);
  const step_id = run ? stepOfUse(run, use_id) : use_id;
  const step = step_id === use_id ? own : await read(step_id);
  if (step?.dispatch?.lease_id !== use_id || step.answered || (looked_up && !awaitsEnding(step))) return;
  const isCutShort = ending.how === 'interrupted' || ending.how === 'timed_out';
  const parsed =
    isCutShort && step.parsed_digest
      ? (await readRunBlobs(gate.db, ref, [step.parsed_digest])).get<Parsed>(step.parsed_digest)
      : [];
  const outcome = {
    ...outcomeOf(
      step,
      parsed?.flatMap(({ effects }) => effects),
      ending,
    ),
    cut,
  };
  await transact(gate, ref, {
    kind: 'report_outcome',
    agent,
    step_id,
    lease_id: use_id,
    outcome,
    looked_up,
  });
}
