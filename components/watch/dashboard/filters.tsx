'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { Select } from '@/components/ui/input';
import { PERIOD_DAYS } from '@/lib/views/watch/period';
import { withSearch } from '@/lib/web/links';

export type DashboardSearch = Partial<
  Record<'tab' | 'days' | 'until' | 'time_zone' | 'agent' | 'tool' | 'environment', string>
>;

interface FiltersProps {
  search: DashboardSearch;
  choices: Record<'agent' | 'tool' | 'environment', string[]>;
}

export function DashboardFilters({ search, choices }: FiltersProps) {
  const t = useTranslations('dashboard.filter');
  const router = useRouter();
  const link = (change: DashboardSearch) => withSearch('/dashboard', { ...search, ...change });
  const { days = '14', time_zone } = search;

  // Only the browser knows where the reader's days begin.
  useEffect(() => {
    const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (!search.time_zone && own !== 'UTC')
      router.replace(withSearch('/dashboard', { ...search, time_zone: own }));
  }, [router, search]);

  return (
    <div className="grid grid-cols-[minmax(0,3fr)_minmax(0,4fr)] items-center gap-2 sm:flex sm:flex-wrap">
      <Select
        aria-label={t('period')}
        value={days}
        onChange={({ target }) => router.push(link({ days: target.value }))}
      >
        {[...new Set([...PERIOD_DAYS, Number(days)])].map((count) => (
          <option key={count} value={count}>
            {t('days', { count })}
          </option>
        ))}
      </Select>
      {(['agent', 'tool', 'environment'] as const).map((name) => (
        <Select
          key={name}
          aria-label={t(`${name}.label`)}
          className="sm:max-w-48"
          value={search[name] ?? ''}
          onChange={({ target }) => router.push(link({ [name]: target.value }))}
        >
          <option value="">{t(`${name}.any`)}</option>
          {[...new Set([...choices[name], search[name] ?? []].flat())].map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </Select>
      ))}
      <span className="text-muted col-span-2 text-xs">{t('zone', { zone: time_zone ?? 'UTC' })}</span>
    </div>
  );
}
