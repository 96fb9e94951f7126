'use server';

import { beginPasskeySignIn } from '@/lib/services/people/passkeys/sign-in';
import { attempt } from '@/lib/web/act';

export async function beginPasskeySignInAction() {
  return attempt((gate) => beginPasskeySignIn(gate));
}
