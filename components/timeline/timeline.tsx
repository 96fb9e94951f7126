'use client';

import { useTranslations } from 'next-intl';
import { ErrorState } from '@/components/ui/error-state';
import { Tabs } from '@/components/ui/tabs';
import { isGateError } from '@/lib/core/errors';
import { timelineLink, type View, VIEWS } from './address';
import { EventList } from './event-list';
import { FollowSwitch } from './follow';
import { type Loaded, useHead, usePlace } from './queries';
import { RunHead } from './run-head';
import { StepList } from './step-list';

export function Timeline({ view, loaded }: { view: View; loaded: Loaded }) {
  const t = useTranslations('timeline');
  const { data: head, error } = useHead(loaded.head);
  const { follow } = usePlace();
  const { run } = head;
  const counts = { steps: run.steps, events: run.seq, raw: undefined };
  const tabs = VIEWS.map((name) => ({
    href: timelineLink(run.run_id, name, { follow }),
    label: t(`views.${name}`),
    count: counts[name],
    current: name === view,
  }));
  return (
    <>
      <RunHead head={head} />
      <div className="bg-surface sticky top-0 z-10 flex items-center justify-between gap-3 border-b px-4 md:px-6">
        <Tabs label={t('views.label')} tabs={tabs} />
        {(run.status === 'running' || follow) && <FollowSwitch runId={run.run_id} view={view} />}
      </div>
      {isGateError(error) && error.code !== 'unavailable' && (
        <ErrorState error={error} className="m-4 md:mx-6" />
      )}
      {view === 'steps' ? (
        <StepList head={head} loaded={loaded} />
      ) : (
        <EventList view={view} head={head} loaded={loaded} />
      )}
    </>
  );
}
