'use client';

import { useTranslations } from 'next-intl';
import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import { changePasswordAction } from '@/app/(console)/account/actions';
import { enter } from '@/components/entry/enter';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useFormAction } from '@/components/ui/use-form-action';

/** The change ends every session, so this one is made anew with the new password. */
export function PasswordForm({ email, tenant, least }: { email: string; tenant: string; least: number }) {
  const t = useTranslations('auth');
  const changed = useSearchParams().has('changed');
  const [password, setPassword] = useState('');
  const change = useFormAction(changePasswordAction, async () => {
    if (await enter({ email, tenant, password }, '/account?changed')) location.replace('/sign-in');
  });
  return (
    <form onSubmit={change.onSubmit} className="flex max-w-sm flex-col gap-4">
      {changed && change.isIdle && (
        <Notice tone="ok" role="status">
          {t('account.changed')}
        </Notice>
      )}
      <Field label={t('account.current')} hint={t('account.currentHint')}>
        <Input name="current" type="password" autoComplete="current-password" required />
      </Field>
      <Field label={t('account.new')} hint={t('setup.passwordHint', { min: least })}>
        <Input
          name="password"
          type="password"
          autoComplete="new-password"
          required
          minLength={least}
          value={password}
          onChange={({ target }) => setPassword(target.value)}
        />
      </Field>
      {change.error && <ErrorState error={change.error} />}
      <Button
        type="submit"
        variant="primary"
        className="md:self-start"
        busy={change.isPending || change.isSuccess}
      >
        {t('account.title')}
      </Button>
    </form>
  );
}
