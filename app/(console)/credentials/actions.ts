'use server';

import { revokeCredential } from '@/lib/services/credentials/revoke';
import { setCredential } from '@/lib/services/credentials/set';
import { act } from '@/lib/web/act';
import { formInput } from '@/lib/web/form-input';

export async function setCredentialAction(form: FormData) {
  return act((gate, person) => {
    const { name, owner, value, ...oauth } = formInput(form);
    // A pasted value often brings a line break with it.
    return setCredential(gate, person, {
      name,
      owner,
      value: String(value ?? '').trim(),
      oauth: oauth.token_url || oauth.client_id ? oauth : undefined,
    });
  });
}

export async function revokeCredentialAction(form: FormData) {
  return act((gate, person) => revokeCredential(gate, person, formInput(form)));
}
