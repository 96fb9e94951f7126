'use server';

import { removeChannel, setChannel } from '@/lib/services/watch/set-channel';
import { testChannel } from '@/lib/services/watch/test-channel';
import { act } from '@/lib/web/act';
import { formInput } from '@/lib/web/form-input';

export async function setChannelAction(form: FormData) {
  return act((gate, person) => {
    const { allow_private, decides, editing, ...channel } = formInput(form, [
      'to',
      'topics',
      'groups',
      'risk_levels',
    ]);
    return setChannel(
      gate,
      person,
      { ...channel, allow_private: Boolean(allow_private), decides: Boolean(decides) },
      editing ? 'change' : 'add',
    );
  });
}

export async function removeChannelAction(form: FormData) {
  return act((gate, person) => removeChannel(gate, person, form.get('name')));
}

export async function testChannelAction(name: string) {
  return act((gate, person) => testChannel(gate, person, name));
}
