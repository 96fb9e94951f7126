'use client';

import { useLocale } from 'next-intl';
import { formatDuration } from '@/lib/web/format-duration';
import { useNow } from './use-now';

export function Duration({ ms }: { ms: number }) {
  // The server's and the browser's locale data may spell a unit differently.
  return (
    <span suppressHydrationWarning className="whitespace-nowrap tabular-nums">
      {formatDuration(ms, useLocale())}
    </span>
  );
}

/** The time since `from`, counting on. */
export function Elapsed({ from }: { from: string }) {
  const now = useNow();
  return now === undefined ? null : <Duration ms={Math.max(1_000, now - Date.parse(from))} />;
}
