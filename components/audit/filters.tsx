'use client';

import { Search, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type FormEvent, useId, useState, useTransition } from 'react';
import { Button } from '@/components/ui/button';
import { buttonStyle } from '@/components/ui/button-style';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import { useHydrated } from '@/components/ui/use-now';
import { CALL_STATUSES } from '@/lib/core/vocabulary';
import type { AuditChoices } from '@/lib/services/audit/search-calls';
import { PERIOD_NAMES, VERDICTS } from '@/lib/views/audit/calls';
import { pickSearch, withSearch } from '@/lib/web/links';
import { localTime } from '@/lib/web/local-time';
import { type Filter, FILTER_NAMES } from './address';

const BETWEEN = 'between';
const STATUSES = [...CALL_STATUSES, 'edited'] as const;
/** What can become of a call that was sent. The verdict tells the others apart. */
const OUTCOMES = ['executing', 'succeeded', 'failed', 'unknown'];

interface FiltersProps {
  path: string;
  filter: Filter;
  choices: AuditChoices;
  /** Counting needs a period. */
  anyTime?: boolean;
}

export function Filters({ path, filter, choices, anyTime }: FiltersProps) {
  const t = useTranslations('audit');
  const statusName = useTranslations('common.status');
  const [router, hydrated, lists] = [useRouter(), useHydrated(), useId()];
  const [searching, startSearch] = useTransition();
  const [period, setPeriod] = useState(
    filter.from || filter.to ? BETWEEN : (filter.within ?? (anyTime ? '' : '24h')),
  );

  function search(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const { from, to, ...rest } = pickSearch(FILTER_NAMES, (name) => form.get(name)?.toString().trim());
    const times = { from: from && new Date(from).toISOString(), to: to && new Date(to).toISOString() };
    const within = period === BETWEEN ? undefined : period;
    startSearch(() => router.push(withSearch(path, { ...rest, ...times, within })));
  }

  return (
    <form
      role="search"
      action={path}
      onSubmit={search}
      className="grid grid-cols-2 items-end gap-2 border-b px-4 py-3 text-xs md:px-6 lg:grid-cols-4 xl:grid-cols-[minmax(0,1.5fr)_repeat(6,minmax(0,1fr))_auto] [&_input]:text-sm max-md:[&_input]:text-[1rem] [&_select]:text-sm"
    >
      <Field label={t('filter.q')}>
        <Input name="q" defaultValue={filter.q} maxLength={200} placeholder={t('filter.qHint')} />
      </Field>
      <Field label={t('filter.time')}>
        <Select value={period} onChange={(event) => setPeriod(event.target.value)}>
          {anyTime && <option value="">{t('period.any')}</option>}
          {[...PERIOD_NAMES, BETWEEN].map((name) => (
            <option key={name} value={name}>
              {t(`period.${name as typeof BETWEEN}`)}
            </option>
          ))}
        </Select>
      </Field>
      {(['agent', 'tool', 'person'] as const).map((name) => (
        <Field key={name} label={t(`filter.${name}`)}>
          <Input
            name={name}
            defaultValue={filter[name]}
            maxLength={254}
            list={lists + name}
            autoComplete="off"
          />
        </Field>
      ))}
      <Field label={t('filter.verdict')}>
        <Select name="verdict" defaultValue={filter.verdict}>
          <option value="">{t('filter.anyVerdict')}</option>
          {VERDICTS.map((verdict) => (
            <option key={verdict} value={verdict}>
              {t(`verdict.${verdict}`)}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t('filter.outcome')}>
        <Select name="status" defaultValue={filter.status}>
          <option value="">{t('filter.anyOutcome')}</option>
          {STATUSES.filter((status) => OUTCOMES.includes(status) || status === filter.status).map(
            (status) => (
              <option key={status} value={status}>
                {statusName(status)}
              </option>
            ),
          )}
        </Select>
      </Field>
      {period === BETWEEN &&
        hydrated &&
        (['from', 'to'] as const).map((name) => (
          <div key={name} className="max-sm:col-span-2 xl:order-last xl:col-span-2">
            <Field label={t(`filter.${name}`)}>
              <Input
                type="datetime-local"
                name={name}
                defaultValue={localTime(filter[name])}
                min="1970-01-02T00:00"
                max="9999-01-01T00:00"
              />
            </Field>
          </div>
        ))}
      <div className="flex gap-2 text-sm max-sm:col-span-2">
        <Button type="submit" variant="primary" busy={searching}>
          {!searching && <Search aria-hidden />}
          {t('filter.search')}
        </Button>
        {Object.keys(filter).length > 0 && (
          <Link href={path} prefetch={false} className={buttonStyle({ variant: 'ghost' })}>
            <X aria-hidden />
            {t('filter.clear')}
          </Link>
        )}
      </div>
      {(['reference', 'run_id', 'environment', 'risk_level', 'only'] as const).map(
        (name) =>
          filter[name] && (
            <p key={name} className="text-muted order-last col-span-full wrap-anywhere">
              <input type="hidden" name={name} value={filter[name]} />
              {t(`filter.${name}`, { value: filter[name] })}
            </p>
          ),
      )}
      {Object.entries(choices).map(([name, names]) => (
        <datalist key={name} id={lists + name}>
          {names.map((one) => (
            <option key={one} value={one} />
          ))}
        </datalist>
      ))}
    </form>
  );
}
