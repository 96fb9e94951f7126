'use server';

import { changePassword } from '@/lib/services/people/change-password';
import { switchTenant } from '@/lib/services/sessions/switch-tenant';
import { act } from '@/lib/web/act';
import { formInput } from '@/lib/web/form-input';
import { sessionSecret } from '@/lib/web/session';

export async function changePasswordAction(form: FormData) {
  return act((gate, person) => changePassword(gate, person, formInput(form)));
}

export async function switchTenantAction(tenant: string) {
  return act(async (gate) => switchTenant(gate, await sessionSecret(), tenant));
}
