import clsx from 'clsx';
import { ChevronRight, Hourglass } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef } from 'react';
import { Badge } from '@/components/ui/badge';
import { Duration } from '@/components/ui/duration';
import { AgentLine } from '@/components/ui/marked-text';
import { RiskBadge } from '@/components/ui/risk-badge';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import type { StepRow } from '@/lib/domain/timeline/types';
import { StepDetails } from './step-details';
import { StepNotes } from './step-notes';

interface StepItemProps {
  runId: string;
  row: StepRow;
  open: boolean;
  linked: boolean;
  onToggle(stepId: string, open: boolean): void;
}

function Gap({ gap, until }: { gap: NonNullable<StepRow['gap']>; until: string }) {
  const t = useTranslations('timeline.gap');
  return (
    <p className="bg-canvas text-muted flex items-center justify-center gap-1.5 border-b border-dashed px-4 py-1 text-xs">
      <Hourglass aria-hidden className="size-3 shrink-0" />
      <span>
        {t.rich(gap.for_people ? 'people' : 'quiet', { length: () => <Duration ms={gap.ms} /> })} ·{' '}
        <Time value={until} />
      </span>
    </p>
  );
}

export function StepItem({ runId, row, open, linked, onToggle }: StepItemProps) {
  const t = useTranslations('timeline.step');
  const button = useRef<HTMLButtonElement>(null);
  const isCall = row.kind === 'call';

  // A step that was opened by hand has the focus already, and must not move.
  useEffect(() => {
    if (!linked || document.activeElement === button.current) return;
    button.current?.focus({ preventScroll: true });
    button.current?.scrollIntoView({ block: 'center' });
  }, [linked]);

  return (
    <li data-step={row.step_id} className="border-b">
      {row.gap && <Gap gap={row.gap} until={row.at} />}
      <div
        className={clsx(
          open ? 'bg-canvas' : 'hover:bg-canvas',
          linked && 'shadow-[inset_2px_0_var(--color-accent)]',
        )}
      >
        <button
          ref={button}
          type="button"
          aria-expanded={open}
          className="flex w-full scroll-mt-12 flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2 text-left -outline-offset-2 md:px-6 lg:flex-nowrap"
          onClick={(event) => {
            event.currentTarget.focus({ preventScroll: true });
            onToggle(row.step_id, !open);
          }}
        >
          <ChevronRight
            aria-hidden
            className={clsx('text-muted -mr-1 size-3.5 shrink-0', open && 'rotate-90')}
          />
          <Time
            value={row.at}
            format="time"
            className="text-muted w-14 shrink-0 text-xs max-lg:order-3 max-lg:ml-5.5"
          />
          <span className="flex shrink-0 max-lg:order-1 lg:w-24">
            <StatusBadge status={row.status} />
          </span>
          <AgentLine
            text={row.title}
            className={clsx('font-medium max-lg:flex-1', isCall && 'lg:max-w-80 lg:shrink-0')}
          />
          <span className="order-2 basis-full lg:hidden" />
          <AgentLine
            text={row.summary}
            className={clsx('text-muted flex-1 max-lg:order-4 lg:min-w-32', isCall && 'font-mono text-xs')}
          />
          {row.run_by_agent && <Badge className="max-lg:hidden">{t('byAgent')}</Badge>}
          {!isCall && <Badge className="max-lg:order-5">{t('question')}</Badge>}
          {row.risk && row.risk !== 'low' && <RiskBadge risk={row.risk} className="max-lg:order-5" />}
          <span className="text-muted w-16 shrink-0 text-right text-xs max-lg:hidden">
            {row.took_ms !== undefined && <Duration ms={row.took_ms} />}
          </span>
        </button>
        <StepNotes runId={runId} row={row} />
        {open && <StepDetails runId={runId} row={row} />}
      </div>
    </li>
  );
}
