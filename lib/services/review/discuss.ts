import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { type Approval, Words } from '@/lib/core/wire';
import type { Person } from '@/lib/domain/permissions';
import { heldStep } from '@/lib/domain/run/ballot';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { presentApproval } from './get-approval';
import { findApproval } from './load-approval';

export const SetLooking = z.strictObject({ looking: z.boolean() });

type Said = { kind: 'add_comment' | 'ask_agent'; text: string } | { kind: 'set_looking'; looking: boolean };

async function say(gate: Gate, person: Person, approvalId: string, said: Said): Promise<Approval> {
  const { run_id, step_id } = await findApproval(gate, person, approvalId);
  const { draft } = await transact(gate, runRef(person, run_id), { ...said, person, step_id });
  return presentApproval(gate, person, { run: draft.run, step: heldStep(draft, step_id) });
}

export const addComment = service(
  { person: 'read_approvals' },
  (gate, person, approvalId: string, input: unknown) =>
    say(gate, person, approvalId, { kind: 'add_comment', ...parseInput(Words, input) }),
);

export const setLooking = service(
  { person: 'read_approvals' },
  (gate, person, approvalId: string, input: unknown) =>
    say(gate, person, approvalId, { kind: 'set_looking', ...parseInput(SetLooking, input) }),
);

export const askAgent = service({ person: 'decide' }, (gate, person, approvalId: string, input: unknown) =>
  say(gate, person, approvalId, { kind: 'ask_agent', ...parseInput(Words, input) }),
);
