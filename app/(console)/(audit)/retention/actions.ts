'use server';

import { liftLegalHold, placeLegalHold } from '@/lib/services/audit/retention/legal-holds';
import { act } from '@/lib/web/act';

export async function placeLegalHoldAction(form: FormData) {
  return act((gate, person) => {
    const { run_id, reason } = Object.fromEntries(form);
    return placeLegalHold(gate, person, run_id, { reason });
  });
}

export async function liftLegalHoldAction(form: FormData) {
  return act((gate, person) => {
    const { run_id, reason } = Object.fromEntries(form);
    return liftLegalHold(gate, person, run_id, { reason });
  });
}
