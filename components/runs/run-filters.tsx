'use client';

import { X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Form from 'next/form';
import Link from 'next/link';
import { buttonStyle } from '@/components/ui/button-style';
import { Input, Select } from '@/components/ui/input';
import { RUN_STATUSES } from '@/lib/core/vocabulary';
import { withSearch } from '@/lib/web/links';

export type RunFilter = Partial<Record<'q' | 'status' | 'context' | 'cursor', string>>;

export function RunFilters({ filter: { q, status, context } }: { filter: RunFilter }) {
  const t = useTranslations('runs');
  const statusName = useTranslations('common.status');
  return (
    <Form action="/runs" role="search" prefetch={false} className="flex flex-wrap gap-2 max-md:w-full">
      {context && (
        <Link href={withSearch('/runs', { q, status })} title={t('anyContext')} className={buttonStyle()}>
          <input type="hidden" name="context" value={context} />
          <span className="max-w-60 truncate">{t('inContext', { context })}</span>
          <X aria-hidden />
        </Link>
      )}
      <Input
        key={`q ${q}`}
        type="search"
        name="q"
        defaultValue={q}
        maxLength={128}
        aria-label={t('search')}
        placeholder={t('search')}
        className="w-40 flex-1 md:w-64"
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
    </Form>
  );
}
