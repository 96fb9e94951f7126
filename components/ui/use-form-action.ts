'use client';

import type { FormEvent } from 'react';
import { unwrap } from '@/lib/web/client';
import type { Result } from '@/lib/web/result';
import { useSend } from './use-send';

/** Sends a form to a server action, and leaves what was typed in place, as a form's own `action` would not. */
export function useFormAction<Value>(
  action: (form: FormData) => Promise<Result<Value>>,
  onSuccess?: (value: Value) => unknown,
) {
  // The form may hold a secret, which should not outlive it.
  const sent = useSend({ mutationFn: (form: FormData) => unwrap(action(form)), onSuccess, gcTime: 0 });
  function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    sent.mutate(new FormData(event.currentTarget));
  }
  return { ...sent, onSubmit };
}
