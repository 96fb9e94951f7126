'use server';

import { sendPractice } from '@/lib/services/config/send-practice';
import { createKey } from '@/lib/services/people/create-key';
import { firstCallOf } from '@/lib/services/people/list-keys';
import { act } from '@/lib/web/act';
import { formInput } from '@/lib/web/form-input';

export async function connectAction(form: FormData) {
  return act((gate, person) => createKey(gate, person, formInput(form)));
}

export async function firstCallAction(keyId: string) {
  return act((gate, person) => firstCallOf(gate, person, keyId));
}

export async function sendPracticeAction() {
  return act(sendPractice);
}
