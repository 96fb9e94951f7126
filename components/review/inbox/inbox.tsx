'use client';

import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { useSearchParams } from 'next/navigation';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { CardPane } from '@/components/review/card/card-pane';
import { INBOX_KEY } from '@/components/review/card/queries';
import type { Decided } from '@/components/review/card/use-decide';
import { useShortcut } from '@/components/review/card/use-shortcut';
import { Button } from '@/components/ui/button';
import type { List } from '@/lib/core/wire';
import type { InboxOverview, InboxRow } from '@/lib/views/review/types';
import { getJson, POLL_MS } from '@/lib/web/client';
import { withSearch } from '@/lib/web/links';
import { type Filters, filtersOf } from './filters';
import { InboxEmpty } from './inbox-empty';
import { ListFoot } from './list-foot';
import { ListHead } from './list-head';
import { OtherNeeds } from './other-needs';
import { PaneBar } from './pane-bar';
import { Receipts } from './receipts';
import { RequestList } from './request-list';
import { useRows } from './use-rows';

/** Tailwind's `lg`, from which the list and the card stand side by side. */
const WIDE = '(min-width: 64rem)';

function subscribe(listener: () => void): () => void {
  const media = matchMedia(WIDE);
  media.addEventListener('change', listener);
  return () => media.removeEventListener('change', listener);
}

function useWide(): boolean {
  return useSyncExternalStore(
    subscribe,
    () => matchMedia(WIDE).matches,
    () => false,
  );
}

const FETCH_AHEAD_ROWS = 5;
/** So many requests fit above all else that needs the reader. */
const ROWS_ON_A_PHONE = 3;

interface InboxProps {
  initial: { decides: boolean; filters: Filters; page: List<InboxRow>; overview: InboxOverview };
}

/** The open card changes only when the reader asks or decides, never because the list did. */
export function Inbox({ initial }: InboxProps) {
  const t = useTranslations('inbox');
  const search = useSearchParams();
  const filters = filtersOf((name) => search.get(name), initial.decides);
  const id = search.get('id') ?? undefined;
  const wide = useWide();
  const [pointing, setPointing] = useState(false);
  const [decided, setDecided] = useState<Decided[]>([]);
  const list = useRows(filters, initial, wide ? pointing : id === undefined);
  const { data: overview } = useQuery({
    queryKey: [INBOX_KEY, 'overview'],
    queryFn: ({ signal }) => getJson<InboxOverview>('inbox/overview', {}, signal),
    initialData: initial.overview,
    refetchInterval: POLL_MS,
  });

  const linkTo = (approvalId?: string) => withSearch('/inbox', { ...filters, id: approvalId });
  const show = (approvalId?: string) => history.replaceState(null, '', linkTo(approvalId));
  // On a phone the card covers the list, so the browser's Back should uncover it.
  const pick = (approvalId: string) =>
    wide ? show(approvalId) : history.pushState(null, '', linkTo(approvalId));

  const ids = list.rows
    .filter(({ gone, row }) => !gone || row.approval_id === id)
    .map(({ row }) => row.approval_id);
  const at = id === undefined ? -1 : ids.indexOf(id);
  const done = new Set(
    filters.tab === 'decided' ? [] : decided.flatMap((one) => [one.card_id, one.approval_id]),
  );
  const next = [...ids.slice(at + 1), ...ids.slice(0, Math.max(at, 0))].find((other) => !done.has(other));
  const stepTo = (other?: string) => (other === undefined ? undefined : () => show(other));
  const [down, up] = [stepTo(ids[at + 1]), stepTo(ids[at - 1])];
  useShortcut('j', down);
  useShortcut('k', up);

  const opening = wide && id === undefined && next !== undefined ? linkTo(next) : undefined;
  useEffect(() => {
    if (opening) history.replaceState(null, '', opening);
  }, [opening]);

  const { hasNextPage, isFetching, isError, fetchNextPage } = list.query;
  const nearEnd = hasNextPage && !isFetching && !isError && at >= ids.length - FETCH_AHEAD_ROWS;
  useEffect(() => {
    if (nearEnd) void fetchNextPage();
  }, [nearEnd, fetchNextPage]);

  const empty = list.query.isSuccess && list.rows.length === 0 && (
    <InboxEmpty filters={filters} overview={overview} />
  );
  return (
    <div className="grid h-full grid-cols-1 grid-rows-[auto_minmax(0,1fr)] lg:grid-cols-[20rem_minmax(0,1fr)] xl:grid-cols-[23rem_minmax(0,1fr)]">
      <h1 className="sr-only">{t('title')}</h1>
      <div
        className={clsx(
          'row-start-2 flex min-h-0 flex-col lg:row-span-2 lg:row-start-1 lg:border-r',
          id && 'max-lg:hidden',
        )}
      >
        <ListHead filters={filters} overview={overview} decides={initial.decides} />
        <RequestList list={list} selected={id} linkTo={linkTo} onPick={pick} onPointing={setPointing}>
          <div className="lg:hidden">{empty}</div>
          {empty && <p className="text-muted p-4 text-center max-lg:hidden">{t('noRows')}</p>}
        </RequestList>
        <OtherNeeds needs={overview.needs} brief={list.rows.length > ROWS_ON_A_PHONE} />
        <ListFoot list={list} groups={filters.tab === 'decided' ? [] : overview.groups} />
      </div>
      <PaneBar
        className={clsx('row-start-1', !id && decided.length === 0 && 'max-lg:hidden')}
        place={id ? { at, of: ids.length, more: hasNextPage, up, down, back: () => show() } : undefined}
      >
        <Receipts decided={decided} onOpen={show} />
      </PaneBar>
      <div className={clsx('row-start-2 flex min-h-0 flex-col', !id && 'max-lg:hidden')}>
        {id ? (
          <CardPane
            key={id}
            id={id}
            onOpen={show}
            onDecided={(one) => {
              setDecided((earlier) => [...earlier, one]);
              // A slow answer must not take away a card that the reader has moved on to.
              if (new URLSearchParams(location.search).get('id') === one.card_id) show(next);
            }}
            next={
              next &&
              filters.tab !== 'decided' && (
                <Button className="max-md:flex-1" onClick={() => show(next)}>
                  {t('nextRequest')}
                </Button>
              )
            }
          />
        ) : (
          <div className="my-auto pb-10">{empty}</div>
        )}
      </div>
    </div>
  );
}
