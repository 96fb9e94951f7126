'use server';

import { verifyStore } from '@/lib/services/log/verify';
import { sealNow } from '@/lib/services/seals/seal-now';
import { act } from '@/lib/web/act';

export async function verifyAction(input: unknown) {
  return act((gate, person) => verifyStore(gate, person, input));
}

export async function sealAction() {
  return act(sealNow);
}
