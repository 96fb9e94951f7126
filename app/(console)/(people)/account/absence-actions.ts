'use server';

import { endAbsence, setAbsence } from '@/lib/services/people/absence';
import { act } from '@/lib/web/act';
import { formInput } from '@/lib/web/form-input';

export async function setAbsenceAction(form: FormData) {
  return act((gate, person) => setAbsence(gate, person, formInput(form)));
}

export async function endAbsenceAction() {
  return act(endAbsence);
}
