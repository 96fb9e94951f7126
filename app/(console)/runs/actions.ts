'use server';

import { eraseBlobs } from '@/lib/services/audit/erase';
import { resolveOperation } from '@/lib/services/operations/act-on-operation';
import { liftRejection } from '@/lib/services/review/ask-again';
import { askTurnAgain, getTurnSetting } from '@/lib/services/runs/ask-again';
import { cancelRun, rateRun, releaseKey } from '@/lib/services/runs/control-run';
import { act } from '@/lib/web/act';

export async function releaseKeyAction(runId: string) {
  return act((gate, person) => releaseKey(gate, person, runId));
}

export async function cancelRunAction(runId: string) {
  return act((gate, person) => cancelRun(gate, person, runId, { status: 'cancelled' }));
}

export async function rateRunAction(runId: string, input: unknown) {
  return act((gate, person) => rateRun(gate, person, runId, input));
}

export async function getTurnSettingAction(runId: string, stepId: string) {
  return act((gate, person) => getTurnSetting(gate, person, runId, stepId));
}

export async function askTurnAgainAction(runId: string, stepId: string, input: unknown) {
  return act((gate, person) => askTurnAgain(gate, person, runId, stepId, input));
}

export async function liftRejectionAction(runId: string, stepId: string, input: unknown) {
  return act((gate, person) => liftRejection(gate, person, runId, stepId, input));
}

export async function resolveOperationAction(operationId: string, input: unknown) {
  return act(async (gate, person) => (await resolveOperation(gate, person, operationId, input)).status);
}

export async function eraseAction(runId: string, input: unknown) {
  return act((gate, person) => eraseBlobs(gate, person, runId, input));
}
