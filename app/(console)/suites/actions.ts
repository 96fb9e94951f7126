'use server';

import { askCaseTurn } from '@/lib/services/runs/suites/ask-turns';
import { removeCase, removeSuite, saveCase } from '@/lib/services/runs/suites/cases';
import { act } from '@/lib/web/act';

export async function saveCaseAction(suite: string, input: unknown) {
  return act((gate, person) => saveCase(gate, person, suite, input));
}

export async function askCaseTurnAction(suite: string, name: string, stepId: string, input: unknown) {
  return act((gate, person) => askCaseTurn(gate, person, suite, name, stepId, input));
}

export async function removeCaseAction(suite: string, name: string) {
  return act((gate, person) => removeCase(gate, person, suite, name));
}

export async function removeSuiteAction(suite: string) {
  return act((gate, person) => removeSuite(gate, person, suite));
}
