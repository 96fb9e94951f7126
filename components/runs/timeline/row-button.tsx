import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Duration } from '@/components/ui/duration';
import { AgentLine } from '@/components/ui/marked-text';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import type { Bar } from '@/lib/views/runs/axis';
import { wentWrong } from '@/lib/views/runs/marks';
import type { Mark } from '@/lib/views/runs/types';

/** Where a row stands to the scrubber's event. */
export type When = 'now' | 'later' | undefined;

export function rowGround(when: When, open = false): string {
  if (when === 'now') return 'bg-canvas shadow-[inset_3px_0_var(--color-accent)]';
  return clsx(open ? 'bg-canvas' : 'hover:bg-canvas', when === 'later' && 'text-muted grayscale');
}

const span = (from: number, to: number) => ({
  left: `min(${from * 100}%, 100% - 2px)`,
  width: `max(2px, ${(to - from) * 100}%)`,
});

function TimeBar({ bar: { start, work, end }, mark }: { bar: Bar; mark: Mark }) {
  return (
    <span aria-hidden className="bg-sunken relative h-2 w-40 shrink-0 rounded-xs @max-5xl:hidden">
      {work > start && (
        <span className="border-warn absolute top-0.75 border-t-2 border-dotted" style={span(start, work)} />
      )}
      {mark.status !== 'pending' && (
        <span
          className={clsx('absolute inset-y-0 rounded-xs', wentWrong(mark) ? 'bg-danger' : 'bg-accent')}
          style={span(work, end)}
        />
      )}
    </span>
  );
}

interface RowButtonProps {
  mark: Mark;
  title: string;
  summary: ReactNode;
  badges?: ReactNode;
  bar: Bar;
  tookMs?: number;
  open: boolean;
  when: When;
  onClick(): void;
}

/** One line on a wide page, and two on a narrow one. */
export function RowButton({
  mark,
  title,
  summary,
  badges,
  bar,
  tookMs,
  open,
  when,
  onClick,
}: RowButtonProps) {
  const t = useTranslations('timeline.step');
  return (
    <button
      type="button"
      data-row
      aria-expanded={open}
      className="flex w-full scroll-mt-12 flex-wrap items-center gap-x-3 gap-y-0.5 px-4 py-2 text-left -outline-offset-2 md:px-6 @2xl:flex-nowrap"
      onClick={(event) => {
        event.currentTarget.focus({ preventScroll: true });
        onClick();
      }}
    >
      <ChevronRight aria-hidden className={clsx('text-muted -mr-1 size-3.5 shrink-0', open && 'rotate-90')} />
      <Time
        value={new Date(mark.at).toISOString()}
        format="time"
        className="text-muted w-14 shrink-0 text-xs/5 @max-2xl:order-3 @max-2xl:ml-5.5"
      />
      <span className="flex shrink-0 @max-2xl:order-1 @2xl:w-24">
        {when === 'later' ? <Badge>{t('notYet')}</Badge> : <StatusBadge status={mark.status} />}
      </span>
      <AgentLine text={title} className="font-medium @max-2xl:flex-1 @2xl:max-w-[40%] @2xl:shrink-0" />
      <span className="order-2 basis-full @2xl:hidden" />
      <span className="text-muted min-w-0 flex-1 truncate text-xs/5 @max-2xl:order-4">{summary}</span>
      <span className="flex shrink-0 gap-1.5 empty:hidden @max-2xl:order-5">{badges}</span>
      <TimeBar bar={bar} mark={mark} />
      <span className="text-muted w-14 shrink-0 text-right text-xs @max-2xl:hidden">
        {tookMs !== undefined && when !== 'later' && <Duration ms={tookMs} />}
      </span>
    </button>
  );
}
