import { useQuery } from '@tanstack/react-query';
import type { Switches } from '@/lib/services/stops/switches';
import { getJson, POLL_MS } from '@/lib/web/client';

export const SWITCHES_KEY = ['switches'];

/** The banner, which every page has, keeps this fresh for all who read it. */
export function useSwitches(initialData?: Switches, { poll = false } = {}): Switches | undefined {
  return useQuery({
    queryKey: SWITCHES_KEY,
    queryFn: ({ signal }) => getJson<Switches>('switches', {}, signal),
    initialData,
    refetchInterval: poll && 2 * POLL_MS,
  }).data;
}
