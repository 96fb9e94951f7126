import clsx from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { memo, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { ticksOf } from '@/lib/views/runs/ticks';
import type { Mark } from '@/lib/views/runs/types';

const Ticks = memo(function Ticks({ marks, events }: { marks: Mark[]; events: number }) {
  return (
    <div aria-hidden className="pointer-events-none absolute inset-x-2 top-0 h-2">
      {ticksOf(marks, events).map(({ place, kind }) => (
        <span
          key={place}
          style={{ left: `${place * 100}%` }}
          className={clsx(
            'absolute bottom-0 -ml-px w-0.5',
            kind === 'trouble' ? 'bg-danger h-2' : 'bg-warn h-1',
          )}
        />
      ))}
    </div>
  );
});

interface ScrubberProps {
  marks?: Mark[];
  events: number;
  /** With none it rests at the latest event. */
  at?: number;
  onMove(seq: number): void;
  children: ReactNode;
}

export function Scrubber({ marks, events, at, onMove, children }: ScrubberProps) {
  const t = useTranslations('timeline.scrubber');
  const seq = at ?? events;
  const position = t('position', { seq, events });
  return (
    <div className="bg-canvas flex shrink-0 items-center gap-1.5 border-t px-4 py-2 md:px-6">
      <Button
        size="sm"
        repeats
        aria-label={t('earlier')}
        disabledReason={seq === 1 ? t('isFirst') : undefined}
        onClick={() => onMove(seq - 1)}
      >
        <ChevronLeft aria-hidden />
      </Button>
      <Button
        size="sm"
        repeats
        aria-label={t('later')}
        disabledReason={at === events ? t('isLast') : undefined}
        onClick={() => onMove(Math.min(events, seq + 1))}
      >
        <ChevronRight aria-hidden />
      </Button>
      <div className="relative mx-1.5 flex min-w-0 flex-1">
        {marks && <Ticks marks={marks} events={events} />}
        <input
          type="range"
          min={1}
          max={events}
          value={seq}
          aria-label={t('label')}
          aria-valuetext={position}
          className={clsx('h-8 w-full cursor-pointer', at ? 'accent-accent' : 'accent-muted')}
          onChange={(event) => onMove(event.target.valueAsNumber)}
        />
      </div>
      <p className="text-muted w-40 shrink-0 text-right text-xs tabular-nums max-md:hidden">{position}</p>
      {children}
    </div>
  );
}
