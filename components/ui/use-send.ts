'use client';

// eslint-disable-next-line no-restricted-imports -- This is its one use.
import { useMutation, type UseMutationOptions } from '@tanstack/react-query';
import { useState } from 'react';
import { PressGuard } from './press-guard';

/** A mutation that a double press sends once. */
export function useSend<Value, Input = void>(options: UseMutationOptions<Value, Error, Input>) {
  const [guard] = useState(() => new PressGuard());
  const { mutateAsync, ...mutation } = useMutation(options);
  const mutate: typeof mutation.mutate = (...press) => {
    void guard.admit(press[0], () => mutateAsync(...press));
  };
  function reset() {
    guard.reset();
    mutation.reset();
  }
  return { ...mutation, mutate, reset };
}
