'use server';

import { parseJson } from '@/lib/core/parse-json';
import { confirmChange, rejectChange } from '@/lib/services/config/changes/decide-change';
import { proposeChange } from '@/lib/services/config/changes/propose-change';
import { act } from '@/lib/web/act';

/** It takes JSON text, since an action's arguments can hold what no configuration may: a date, a NaN, a broken character. */
export async function proposeChangeAction(json: string) {
  return act((gate, person) => proposeChange(gate, person, parseJson(String(json))));
}

export async function confirmChangeAction(changeId: string, assertion?: unknown) {
  return act(async (gate, person) => (await confirmChange(gate, person, changeId, assertion)).status);
}

export async function rejectChangeAction(changeId: string) {
  return act(async (gate, person) => (await rejectChange(gate, person, changeId)).status);
}
