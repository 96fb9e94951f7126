'use client';

import { X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Form from 'next/form';
import Link from 'next/link';
import { buttonStyle } from '@/components/ui/button-style';
import { SearchInput, Select } from '@/components/ui/input';
import { LIMITS } from '@/lib/core/limits';
import { RATINGS, RUN_STATUSES } from '@/lib/core/vocabulary';
import { withSearch } from '@/lib/web/links';

export type RunFilter = Partial<
  Record<'q' | 'status' | 'rating' | 'context' | 'parent_run_id' | 'cursor', string>
>;

/** These come from links on other pages, and can only be taken off here. */
const CHIPS = ['context', 'parent_run_id'] as const;

export function RunFilters({ filter: { cursor, ...filter } }: { filter: RunFilter }) {
  const t = useTranslations('runs');
  const statusName = useTranslations('common.status');
  const { q, status, rating } = filter;
  return (
    <Form action="/runs" role="search" prefetch={false} className="flex flex-wrap gap-2 max-md:w-full">
      {CHIPS.filter((name) => filter[name]).map((name) => (
        <Link
          key={name}
          href={withSearch('/runs', { ...filter, [name]: undefined })}
          title={t('removeFilter')}
          className={buttonStyle()}
        >
          <input type="hidden" name={name} value={filter[name]} />
          <span className="max-w-60 truncate">{t(`only.${name}`, { name: filter[name] ?? '' })}</span>
          <X aria-hidden />
        </Link>
      ))}
      <SearchInput
        key={`q ${q}`}
        name="q"
        defaultValue={q}
        maxLength={LIMITS.searchChars}
        label={t('search')}
        className="w-full md:w-64"
      />
      <Select
        key={`status ${status}`}
        name="status"
        defaultValue={status}
        aria-label={t('status')}
        onChange={(event) => event.currentTarget.form?.requestSubmit()}
      >
        <option value="">{t('anyStatus')}</option>
        {RUN_STATUSES.map((option) => (
          <option key={option} value={option}>
            {statusName(option)}
          </option>
        ))}
      </Select>
      <Select
        key={`rating ${rating}`}
        name="rating"
        defaultValue={rating}
        aria-label={t('rating')}
        onChange={(event) => event.currentTarget.form?.requestSubmit()}
      >
        <option value="">{t('anyRating')}</option>
        {RATINGS.map((option) => (
          <option key={option} value={option}>
            {t(`ratings.${option}`)}
          </option>
        ))}
      </Select>
    </Form>
  );
}
