'use client';

import { useTranslations } from 'next-intl';
import { setAbsenceAction } from '@/app/(console)/(people)/account/absence-actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import type { AbsenceItem } from '@/lib/services/people/absence';
import { localTime } from '@/lib/web/local-time';

/** Only the browser knows the zone of the times that were typed. */
function send(form: FormData) {
  for (const name of ['from', 'until']) {
    const typed = form.get(name);
    if (typed) form.set(name, new Date(String(typed)).toISOString());
  }
  return setAbsenceAction(form);
}

export function AbsenceDialog({ own, approvers }: { own?: AbsenceItem; approvers: string[] }) {
  const t = useTranslations('discussion.away');
  return (
    <ActionDialog
      size={own && 'sm'}
      label={t(own ? 'change' : 'set')}
      title={t('set')}
      submit={t('save')}
      action={send}
    >
      <div className="grid gap-3 md:grid-cols-2">
        <Field label={t('from')} hint={t('fromHow')}>
          <Input name="from" type="datetime-local" defaultValue={localTime(own?.from)} />
        </Field>
        <Field label={t('until')}>
          <Input name="until" type="datetime-local" required defaultValue={localTime(own?.until)} />
        </Field>
      </div>
      <Field label={t('standIn')} hint={t('standInHow')}>
        <Select name="stand_in" defaultValue={own?.stand_in}>
          <option value="">{t('nobody')}</option>
          {approvers.map((email) => (
            <option key={email}>{email}</option>
          ))}
        </Select>
      </Field>
    </ActionDialog>
  );
}
