'use client';

import { ListTree } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { Conversation } from '@/components/runs/conversation/conversation';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorState } from '@/components/ui/error-state';
import { SkeletonRows } from '@/components/ui/skeleton';
import { Tabs } from '@/components/ui/tabs';
import { isGateError } from '@/lib/core/errors';
import type { RunStateAt } from '@/lib/services/runs/read-log';
import type { TimelineHead } from '@/lib/views/runs/types';
import { amendPlace, firstView, timelineLink, useFastPlace, usePlace, type View, VIEWS } from './address';
import { EventList } from './event-list';
import { FollowSwitch } from './follow';
import { useHead, useOutline, usePaced } from './queries';
import { ReplayView } from './replay-view';
import { RunHead } from './run-head';
import { Scrubber } from './scrubber';
import { StatePanel } from './state-panel';
import { StepList } from './step-list';
import { Scroller } from './use-virtual-rows';

/** What a model is told and says is free text, so a reader who sees masks would see nothing else. */
const converses = ({ run, masked }: TimelineHead) => !masked && Boolean(run.turns ?? run.forked_from);

function ViewTabs({ head, view }: { head: TimelineHead; view: View }) {
  const t = useTranslations('timeline.views');
  const { run } = head;
  const { follow, event } = usePlace();
  const counts: Record<string, number> = { steps: run.steps, events: run.seq };
  const tabs = VIEWS.filter((name) => name !== 'conversation' || converses(head)).map((name) => ({
    href: timelineLink(run.run_id, name === 'conversation' ? { view: name } : { view: name, follow, event }),
    label: t(name),
    count: counts[name],
    current: name === view,
  }));
  return (
    <div className="bg-surface sticky top-0 z-10 border-b px-4 md:px-6">
      <Tabs label={t('label')} tabs={tabs} />
    </div>
  );
}

export function Timeline({ initial }: { initial: TimelineHead }) {
  const t = useTranslations('timeline');
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const { data: head, error } = useHead(initial);
  const { run } = head;
  const { marks, ...outline } = useOutline(run);
  const place = usePlace();
  const [unnamed] = useState(firstView(place, converses(initial) && Boolean(initial.run.turns)));
  const view = VIEWS.find((name) => name === place.view) ?? unnamed;
  const [event, setEvent] = useFastPlace('event');
  const seq = /^[1-9]\d*$/.test(event) ? Number(event) : undefined;
  const state = usePaced<RunStateAt>(run.run_id, 'state', seq ? { seq } : undefined);
  const at = seq && Math.min(seq, run.seq);
  const stopFollowing = () => place.follow && amendPlace({ follow: undefined });

  function steps() {
    if (run.steps === 0) {
      return (
        <EmptyState icon={ListTree} title={t('empty.title')}>
          {t(run.status === 'running' ? 'empty.running' : 'empty.ended')}
        </EmptyState>
      );
    }
    return (
      <>
        {outline.error && (
          <ErrorState error={outline.error} onRetry={outline.refetch} className="m-4 md:mx-6" />
        )}
        {!marks?.[0] ? (
          !outline.error && <SkeletonRows className="p-6" />
        ) : view === 'conversation' ? (
          <Conversation runId={run.run_id} marks={marks} mayAskAgain={head.may_ask_again} />
        ) : (
          <StepList runId={run.run_id} marks={marks} state={at ? state.data : undefined} />
        )}
      </>
    );
  }

  return (
    <div className="flex h-full flex-col">
      <div className="flex min-h-0 flex-1 max-lg:flex-col">
        <div
          ref={setScroller}
          data-scroller
          className="@container relative min-h-0 min-w-0 flex-1 overflow-y-auto [overflow-anchor:none]"
          onWheel={({ deltaY }) => deltaY < 0 && stopFollowing()}
          onTouchMove={stopFollowing}
        >
          <div>
            <RunHead head={head} />
            <ViewTabs head={head} view={view} />
            {isGateError(error) && error.code !== 'unavailable' && (
              <ErrorState error={error} className="m-4 md:mx-6" />
            )}
            <Scroller value={scroller}>
              {(view === 'conversation' || view === 'steps') && steps()}
              {(view === 'events' || view === 'raw') && (
                <EventList key={view} view={view} run={run} at={at} />
              )}
              {view === 'replay' && <ReplayView run={run} />}
            </Scroller>
          </div>
        </div>
        {at && (
          <StatePanel
            runId={run.run_id}
            state={state.data}
            error={state.error}
            onClose={() => setEvent('')}
          />
        )}
      </div>
      {view !== 'conversation' && (
        <Scrubber
          marks={marks}
          events={run.seq}
          at={at}
          onMove={(to) => {
            stopFollowing();
            setEvent(String(to));
          }}
        >
          {(run.status === 'running' || place.follow) && view !== 'replay' && <FollowSwitch />}
        </Scrubber>
      )}
    </div>
  );
}
