'use server';

import { eraseText } from '@/lib/services/audit/erase-text/erase-text';
import { act } from '@/lib/web/act';

export async function eraseTextAction(input: unknown) {
  return act((gate, person) => eraseText(gate, person, input));
}
