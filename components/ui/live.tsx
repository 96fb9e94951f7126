'use client';

import { useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';

/** Someone is pointing at a row, or has a dialog open: nothing may move under them. */
const IN_USE = 'main li:hover, [role=dialog]';

/** Reads a page that the server draws again, every so often, while it is in view. */
export function Live({ seconds = 3 }: { seconds?: number }) {
  const router = useRouter();
  useQuery({
    queryKey: ['live'],
    queryFn() {
      if (!matchMedia('(hover: hover)').matches || !document.querySelector(IN_USE)) router.refresh();
      return null;
    },
    initialData: null,
    staleTime: seconds * 1000,
    gcTime: 0,
    refetchInterval: seconds * 1000,
  });
  return null;
}
