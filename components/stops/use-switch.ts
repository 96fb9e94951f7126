import { useMutation, useQueryClient } from '@tanstack/react-query';
import { unwrap } from '@/lib/web/client';
import type { Result } from '@/lib/web/result';
import { SWITCHES_KEY } from './use-switches';

/** Sets or lifts a stop, and is done once the list and the banner show it. */
export function useSwitch(action: (input: unknown) => Promise<Result<unknown>>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: object) => unwrap(action(input)),
    onSettled: () => client.invalidateQueries({ queryKey: SWITCHES_KEY }),
  });
}
