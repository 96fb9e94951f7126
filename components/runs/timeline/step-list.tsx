import { Hourglass, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useCallback, useMemo } from 'react';
import { Duration } from '@/components/ui/duration';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { RunStateAt } from '@/lib/services/runs/read-log';
import { axisOf } from '@/lib/views/runs/axis';
import { type Gap, isFiltered, lineOfStep, linesOf, SHOWS } from '@/lib/views/runs/lines';
import { markAt } from '@/lib/views/runs/marks';
import type { Mark, StepRow } from '@/lib/views/runs/types';
import { useFastPlace, usePlace } from './address';
import { GroupItem } from './group-item';
import { usePaced } from './queries';
import { StepFilters } from './step-filters';
import { StepItem } from './step-item';
import { useOpened } from './use-opened';
import { useReveal, useVirtualRows } from './use-virtual-rows';
import { VirtualRows } from './virtual-rows';

function GapLine({ gap, until }: { gap: Gap; until: number }) {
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

interface StepListProps {
  runId: string;
  marks: Mark[];
  /** The run at the scrubber's event. */
  state?: RunStateAt;
}

export function StepList({ runId, marks, state }: StepListProps) {
  const moment = state?.event;
  const t = useTranslations('timeline');
  const place = usePlace();
  const [search, setSearch] = useFastPlace('q');
  const show = SHOWS.find((name) => name === place.show) ?? 'grouped';
  const { steps, groups, toggleStep, toggleGroup } = useOpened(place.step);
  const axis = useMemo(() => axisOf(marks), [marks]);
  const lines = useMemo(() => {
    const isOpen = (members: Mark[]) =>
      members.some(({ seq, step_id }) => groups.has(seq) || steps.has(step_id));
    return linesOf(marks, { show, search, isOpen });
  }, [marks, show, search, steps, groups]);

  const linked = useMemo(() => lineOfStep(lines, place.step), [lines, place.step]);
  const current = useMemo(() => lineOfStep(lines, moment?.step_id), [lines, moment]);
  const keyOf = useCallback((index: number) => lines[index]?.key ?? '', [lines]);
  const rows = useVirtualRows({
    count: lines.length,
    rowPx: 37,
    keyOf,
    kept: linked,
    follow: Boolean(place.follow),
  });
  useReveal(rows, linked, place.step);
  useReveal(rows, current, moment?.seq);

  const near = lines.slice(rows.from, rows.to).flatMap((line) => (line.kind === 'step' ? line.mark : []));
  const wanted = {
    seqs: near.map(({ seq }) => seq).join(),
    at: Math.max(...near.map(({ last_seq }) => last_seq)),
  };
  const { data, error, refetch } = usePaced<StepRow[]>(runId, 'steps', near.length > 0 ? wanted : undefined);
  const read = useMemo(() => new Map(data?.map((row) => [row.seq, row])), [data]);

  function draw(index: number) {
    const line = lines[index];
    if (!line) return null;
    const { mark } = line;
    const when = index === current ? 'now' : moment && mark.seq > moment.seq ? 'later' : undefined;
    const then = state ? markAt(mark, state.event.seq, state.open_steps) : mark;
    return (
      <>
        {line.gap && <GapLine gap={line.gap} until={mark.at} />}
        {line.kind === 'group' ? (
          <GroupItem group={line} axis={axis} when={when} onToggle={toggleGroup} />
        ) : (
          <StepItem
            {...{ runId, mark, then, axis, when }}
            row={read.get(mark.seq)}
            grouped={line.grouped}
            open={steps.has(mark.step_id)}
            onToggle={toggleStep}
          />
        )}
      </>
    );
  }

  const filtered = isFiltered({ show, search });
  return (
    <>
      <StepFilters
        show={show}
        search={search}
        onSearch={setSearch}
        found={filtered ? lines.length : undefined}
      />
      {place.step && linked < 0 && !filtered && (
        <Notice className="m-4 md:mx-6">{t('noSuchStep', { step: place.step })}</Notice>
      )}
      {error && <ErrorState error={error} onRetry={refetch} className="m-4 md:mx-6" />}
      {lines.length === 0 && (
        <EmptyState icon={SearchX} title={t('filters.none')}>
          {t('filters.noneBody')}
        </EmptyState>
      )}
      <VirtualRows rows={rows} label={t('views.steps')}>
        {draw}
      </VirtualRows>
    </>
  );
}
