'use server';

import { createChatCode, unlinkChatAccount } from '@/lib/services/people/chat-accounts';
import { act } from '@/lib/web/act';
import { formInput } from '@/lib/web/form-input';

export async function createChatCodeAction(form: FormData) {
  return act((gate, person) => createChatCode(gate, person, formInput(form)));
}

export async function unlinkChatAction(form: FormData) {
  return act((gate, person) => unlinkChatAccount(gate, person, formInput(form)));
}
