import { Hourglass } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Duration } from '@/components/ui/duration';
import { Time } from '@/components/ui/time';
import type { Gap } from '@/lib/domain/timeline/lines';

export function GapLine({ gap, until }: { gap: Gap; until: number }) {
  const t = useTranslations('timeline.gap');
  return (
    <p className="bg-canvas text-muted flex items-center justify-center gap-1.5 border-b border-dashed px-4 py-1 text-xs">
      <Hourglass aria-hidden className="size-3 shrink-0" />
      <span>
        {t.rich(gap.for_people ? 'people' : 'quiet', { length: () => <Duration ms={gap.ms} /> })} ·{' '}
        <Time value={new Date(until).toISOString()} />
      </span>
    </p>
  );
}
