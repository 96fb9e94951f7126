import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { ErrorState } from '@/components/ui/error-state';
import { SkeletonRows } from '@/components/ui/skeleton';
import { Time } from '@/components/ui/time';
import type { LoggedEvent, TimelineHead } from '@/lib/domain/timeline/types';
import { runLink } from '@/lib/web/links';
import { EventSentence } from './event-sentence';
import { StretchEnd } from './follow';
import { Pager } from './pager';
import { type Loaded, useStretch } from './queries';
import { RawEvent } from './raw-event';

function EventRow({ runId, event }: { runId: string; event: LoggedEvent }) {
  return (
    <li className="flex flex-wrap items-baseline gap-x-3 border-b px-4 py-2 md:px-6">
      <span className="text-muted min-w-6 text-xs tabular-nums lg:text-right">{event.seq}</span>
      <Time value={event.ts} format="time" className="text-muted w-14 text-xs" />
      <div className="flex min-w-0 flex-1 max-lg:order-1 max-lg:basis-full">
        <EventSentence event={event} />
      </div>
      {event.step_id && (
        <Link
          href={runLink(runId, event.step_id)}
          prefetch={false}
          scroll={false}
          className="link ml-auto max-w-48 truncate text-xs"
        >
          {event.step_id}
        </Link>
      )}
    </li>
  );
}

interface EventListProps {
  view: 'events' | 'raw';
  head: TimelineHead;
  loaded: Loaded;
}

export function EventList({ view, head, loaded }: EventListProps) {
  const t = useTranslations('timeline.views');
  const { data: stretch, error, refetch } = useStretch('events', head, loaded);
  if (error && !stretch) return <ErrorState error={error} onRetry={refetch} className="m-4 md:mx-6" />;
  if (!stretch) return <SkeletonRows className="p-6" />;
  const pager = <Pager run={head.run} view={view} stretch={stretch} />;
  return (
    <>
      {pager}
      <ol aria-label={t(view)} className={view === 'raw' ? 'flex flex-col gap-3 p-4 md:px-6' : undefined}>
        {stretch.items.map((event) =>
          view === 'raw' ? (
            <li key={event.seq}>
              <RawEvent event={event} />
            </li>
          ) : (
            <EventRow key={event.seq} runId={head.run.run_id} event={event} />
          ),
        )}
      </ol>
      {pager}
      <StretchEnd items={stretch.items} />
    </>
  );
}
