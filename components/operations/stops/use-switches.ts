import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useSend } from '@/components/ui/use-send';
import type { Switches } from '@/lib/services/operations/list-stops';
import { getJson, POLL_MS, unwrap } from '@/lib/web/client';
import type { Result } from '@/lib/web/result';

const SWITCHES_KEY = ['switches'];

/** The banner, which every page has, keeps this fresh for all who read it. */
export function useSwitches(initialData?: Switches, { poll = false } = {}): Switches | undefined {
  return useQuery({
    queryKey: SWITCHES_KEY,
    queryFn: ({ signal }) => getJson<Switches>('switches', {}, signal),
    initialData,
    refetchInterval: poll && 2 * POLL_MS,
  }).data;
}

/** Sets or lifts a stop, and is done once the list and the banner show it. */
export function useSwitch(action: (input: unknown) => Promise<Result<unknown>>) {
  const client = useQueryClient();
  return useSend({
    mutationFn: (input: object) => unwrap(action(input)),
    onSettled: () => client.invalidateQueries({ queryKey: SWITCHES_KEY }),
  });
}
