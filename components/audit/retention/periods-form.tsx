'use client';

import { useTranslations } from 'next-intl';
import type { FormEvent } from 'react';
import { useReview } from '@/components/config/changes/use-review';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { type Retention, RETENTION_ENTRY } from '@/lib/domain/config/retention';

const KEYS = ['content_days', 'days'] as const;

interface PeriodsFormProps {
  version: number;
  retention: Retention;
  mayConfigure: boolean;
}

export function PeriodsForm({ version, retention, mayConfigure }: PeriodsFormProps) {
  const t = useTranslations('retention');
  const review = useReview();
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const given = [...new FormData(event.currentTarget)].filter(([, days]) => days !== '');
    const value =
      given.length > 0 ? Object.fromEntries(given.map(([key, days]) => [key, Number(days)])) : null;
    review.start({ base_version: version, edits: [{ kind: 'retention', name: RETENTION_ENTRY, value }] });
  }
  return (
    <>
      <form onSubmit={submit} className="flex flex-col gap-3">
        <div className="grid gap-4 sm:grid-cols-2">
          {KEYS.map((key) => (
            <Field key={key} label={t(`periods.${key}.label`)} hint={t(`periods.${key}.hint`)}>
              <Input
                name={key}
                type="number"
                step="any"
                min={0}
                placeholder={t(`periods.${key}.unset`)}
                defaultValue={retention[key]}
                readOnly={!mayConfigure}
              />
            </Field>
          ))}
        </div>
        {review.error && <ErrorState error={review.error} />}
        <div>
          <Button
            type="submit"
            busy={review.busy}
            disabledReason={mayConfigure ? undefined : t('adminsOnly')}
          >
            {t('periods.review')}
          </Button>
        </div>
      </form>
      {review.dialog}
    </>
  );
}
