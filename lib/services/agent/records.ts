import { parseInput } from '@/lib/core/parse-input';
import { RecordIncident } from '@/lib/core/wire-incidents';
import { AddRecord, FindRecord, Recorded } from '@/lib/core/wire-records';
import { isLookupName } from '@/lib/domain/models/endpoints';
import type { RecordStep } from '@/lib/domain/run/state';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { answerRecord } from './answer-call';
import { findShared } from './shared-records';

/** Answers with what the step holds, which is the first thing that was recorded under its id. */
export const addRecord = service(
  'agent',
  async (gate, agent, runId: string, input: unknown): Promise<Recorded> => {
    const record = parseInput(AddRecord, input);
    const { draft } = await transact(gate, runRef(agent, runId), { kind: 'add_record', agent, ...record });
    return answerRecord(gate, draft, draft.step(record.step_id) as RecordStep);
  },
);

/** A part of an incident is a recorded step, so it is stored once, and replayed, like any other. */
export const recordIncident = service(
  'agent',
  async (gate, agent, runId: string, input: unknown): Promise<Recorded> => {
    const { step_id, part, content } = parseInput(RecordIncident, input);
    return addRecord(gate, agent, runId, { step_id, type: 'incident', name: part, input: content });
  },
);

export const findRecord = service(
  'agent',
  async (gate, agent, runId: string, input: unknown): Promise<Recorded> => {
    const sought = parseInput(FindRecord, input);
    const ref = runRef(agent, runId);
    const isOfProvider = sought.type === 'model' || isLookupName(sought.name);
    const shared = isOfProvider && (await findShared(gate, agent, ref, sought));
    if (shared) return shared;
    const { draft, stepId } = await transact(gate, ref, {
      kind: 'find_record',
      agent,
      ...sought,
    });
    if (stepId === undefined) return { run_id: runId, step_id: sought.step_id, status: 'absent' };
    return answerRecord(gate, draft, draft.step(stepId) as RecordStep);
  },
);
