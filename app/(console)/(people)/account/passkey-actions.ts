'use server';

import { addPasskey, beginPasskey } from '@/lib/services/people/passkeys/add';
import { askToConfirmPasskey } from '@/lib/services/people/passkeys/ask-to-confirm';
import { removePasskey } from '@/lib/services/people/passkeys/remove';
import { act } from '@/lib/web/act';
import { formInput } from '@/lib/web/form-input';

export async function beginPasskeyAction() {
  return act((gate, person) => beginPasskey(gate, person));
}

export async function addPasskeyAction(form: FormData) {
  return act((gate, person) => addPasskey(gate, person, formInput(form)));
}

export async function askToConfirmPasskeyAction(form: FormData) {
  return act((gate, person) => askToConfirmPasskey(gate, person, formInput(form)));
}

export async function removePasskeyAction(form: FormData) {
  return act((gate, person) => removePasskey(gate, person, formInput(form)));
}
