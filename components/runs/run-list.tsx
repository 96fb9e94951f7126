'use client';

import { useQuery } from '@tanstack/react-query';
import { ArrowUp, ListTree, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { buttonStyle } from '@/components/ui/button-style';
import { EmptyState } from '@/components/ui/empty-state';
import { StillIndexing } from '@/components/ui/still-indexing';
import type { List, RunSummary } from '@/lib/core/wire';
import { getJson, POLL_MS } from '@/lib/web/client';
import { withSearch } from '@/lib/web/links';
import { type RunFilter, RunFilters } from './run-filters';
import { RunRow } from './run-row';
import { StartRun } from './start-run';

interface RunListProps {
  filter: RunFilter;
  limit: number;
  initial: List<RunSummary>;
  seesAll: boolean;
}

function NoRuns({ filtered, seesAll }: { filtered: boolean; seesAll: boolean }) {
  const t = useTranslations('runs');
  if (!filtered) {
    return (
      <EmptyState icon={ListTree} title={t('empty.title')}>
        {seesAll
          ? t.rich('empty.body', { code: (text) => <code className="text-ink text-xs">{text}</code> })
          : t('approverScope')}
      </EmptyState>
    );
  }
  const clear = (
    <Link href="/runs" className={buttonStyle()}>
      {t('clear')}
    </Link>
  );
  return (
    <EmptyState icon={SearchX} title={t('noMatch.title')} action={clear}>
      {t('noMatch.body')}
    </EmptyState>
  );
}

/** While the pointer is over the rows they keep their places, and runs that arrive wait to be shown. */
function Rows({ runs }: { runs: RunSummary[] }) {
  const t = useTranslations('runs');
  const [held, setHeld] = useState<RunSummary[]>();
  const shown = held?.map((run) => runs.find(({ run_id }) => run_id === run.run_id) ?? run) ?? runs;
  const arrived = runs.filter((run) => !shown.includes(run)).length;
  return (
    <div className="relative" onPointerEnter={() => setHeld(runs)} onPointerLeave={() => setHeld(undefined)}>
      {arrived > 0 && (
        <Button
          size="sm"
          variant="primary"
          className="absolute -top-3.5 left-1/2 z-10 -translate-x-1/2"
          onClick={() => setHeld(runs)}
        >
          <ArrowUp aria-hidden />
          {t('arrived', { count: arrived })}
        </Button>
      )}
      <ul aria-label={t('title')}>
        {shown.map((run) => (
          <RunRow key={run.run_id} run={run} />
        ))}
      </ul>
    </div>
  );
}

export function RunList({ filter, limit, initial, seesAll }: RunListProps) {
  const t = useTranslations('runs');
  const { data } = useQuery({
    queryKey: ['runs', filter],
    queryFn: ({ signal }) => getJson<List<RunSummary>>('runs', { ...filter, limit }, signal),
    initialData: initial,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  const pageLink = (cursor: string | undefined, label: string) => (
    <Link href={withSearch('/runs', { ...filter, cursor })} className={buttonStyle({ size: 'sm' })}>
      {label}
    </Link>
  );
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-3 md:px-6">
        <h1 className="sectioned:sr-only mr-auto text-base font-semibold">{t('title')}</h1>
        <RunFilters filter={filter} />
        <span className="sectioned:ml-auto">
          <StartRun />
        </span>
      </div>
      {data.incomplete && <StillIndexing />}
      {data.items.length === 0 ? (
        <NoRuns filtered={Object.keys(filter).length > 0} seesAll={seesAll} />
      ) : (
        <>
          <Rows key={withSearch('', filter)} runs={data.items} />
          <div className="flex flex-wrap items-center gap-2 px-4 py-3 md:px-6">
            <p className="text-muted mr-auto text-xs">{!seesAll && t('approverScope')}</p>
            {filter.cursor && pageLink(undefined, t('newest'))}
            {data.next_cursor && pageLink(data.next_cursor, t('older'))}
          </div>
        </>
      )}
    </>
  );
}
