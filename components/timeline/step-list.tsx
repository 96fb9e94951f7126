import { ListTree } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { SkeletonRows } from '@/components/ui/skeleton';
import type { TimelineHead } from '@/lib/domain/timeline/types';
import { timelineLink } from './address';
import { StretchEnd } from './follow';
import { Pager } from './pager';
import { type Loaded, usePlace, useStretch } from './queries';
import { StepItem } from './step-item';

/** Any number of steps may be open. The address names the one that was opened last. */
function useOpenSteps(linked: string | undefined) {
  const [open, setOpen] = useState(linked ? [linked] : []);
  const [seen, setSeen] = useState(linked);
  if (linked !== seen) {
    setSeen(linked);
    if (linked) setOpen([...open, linked]);
  }
  return [open, setOpen] as const;
}

export function StepList({ head, loaded }: { head: TimelineHead; loaded: Loaded }) {
  const t = useTranslations('timeline');
  const { run } = head;
  const { step: linked } = usePlace();
  const { data: stretch, error, refetch, isPlaceholderData } = useStretch('steps', head, loaded);
  const [open, setOpen] = useOpenSteps(linked);

  if (error && !stretch) return <ErrorState error={error} onRetry={refetch} className="m-4 md:mx-6" />;
  if (!stretch) return <SkeletonRows className="p-6" />;
  if (stretch.total === 0) {
    return (
      <EmptyState icon={ListTree} title={t('empty.title')}>
        {t(run.status === 'running' ? 'empty.running' : 'empty.ended')}
      </EmptyState>
    );
  }

  // Opening a step pins the stretch and ends following, so that what is being read stays where it is.
  const from = stretch.skipped > 0 ? String(stretch.items[0]?.seq) : undefined;
  function toggle(step: string, opening: boolean) {
    setOpen(opening ? [...open, step] : open.filter((other) => other !== step));
    history.replaceState(
      null,
      '',
      timelineLink(run.run_id, 'steps', { from, step: opening ? step : undefined }),
    );
  }

  const isLost = linked && !isPlaceholderData && !stretch.items.some(({ step_id }) => step_id === linked);
  const pager = <Pager run={run} view="steps" stretch={stretch} />;
  return (
    <>
      {isLost && <Notice className="m-4 md:mx-6">{t('noSuchStep', { step: linked })}</Notice>}
      {pager}
      <ol aria-label={t('views.steps')}>
        {stretch.items.map((row) => (
          <StepItem
            key={row.step_id}
            runId={run.run_id}
            row={row}
            open={open.includes(row.step_id)}
            linked={row.step_id === linked}
            onToggle={toggle}
          />
        ))}
      </ol>
      {pager}
      <StretchEnd items={stretch.items} />
    </>
  );
}
