'use client';

import { useTranslations } from 'next-intl';
import { useRef } from 'react';
import { changePasswordAction } from '@/app/(console)/(people)/account/actions';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useFormAction } from '@/components/ui/use-form-action';

export function PasswordForm({ least, bySso }: { least: number; bySso?: boolean }) {
  const t = useTranslations('auth');
  const form = useRef<HTMLFormElement>(null);
  const change = useFormAction(changePasswordAction, () => form.current?.reset());
  return (
    <form ref={form} onSubmit={change.onSubmit} className="flex max-w-sm flex-col gap-4">
      {change.isSuccess && (
        <Notice tone="ok" role="status">
          {t('account.changed')}
        </Notice>
      )}
      <Field label={t('account.current')} hint={t('account.currentHint')}>
        <Input name="current" type="password" autoComplete="current-password" required />
      </Field>
      <Field label={t('account.new')} hint={t('setup.passwordHint', { min: least })}>
        <Input name="password" type="password" autoComplete="new-password" required minLength={least} />
      </Field>
      {change.error && <ErrorState error={change.error} />}
      <Button
        type="submit"
        variant="primary"
        className="md:self-start"
        disabledReason={bySso ? t('account.noPassword') : undefined}
        busy={change.isPending}
      >
        {t('account.title')}
      </Button>
    </form>
  );
}
