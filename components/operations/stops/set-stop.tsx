'use client';

import { useQuery } from '@tanstack/react-query';
import { OctagonPause } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { type FormEvent, type ReactElement, useState } from 'react';
import { setStopAction } from '@/app/(console)/(operations)/stops/actions';
import { SIDEBAR_LINE } from '@/components/shell/entry-link';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import { forget } from '@/components/ui/use-kept';
import { useKeptForm } from '@/components/ui/use-kept-form';
import type { Stop } from '@/lib/core/vocabulary';
import type { StopChoices } from '@/lib/services/operations/list-stops';
import { getJson } from '@/lib/web/client';
import { useSwitch } from './use-switches';

const SCOPES = ['agent', 'tool', 'tenant'] as const;
const KEPT = 'stop';

function StopForm({ onDone }: { onDone(): void }) {
  const t = useTranslations('stops.set');
  const { data: choices, error } = useQuery({
    queryKey: ['stop choices'],
    queryFn: ({ signal }) => getJson<StopChoices>('stop-choices', {}, signal),
  });
  const [scope, setScope] = useState<Stop['scope']>('agent');
  const set = useSwitch(setStopAction);
  const keptForm = useKeptForm(KEPT);
  function onSuccess() {
    forget(KEPT);
    onDone();
  }
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    set.mutate(Object.fromEntries(new FormData(event.currentTarget)), { onSuccess });
  }
  return (
    <form ref={keptForm} onSubmit={submit} className="flex flex-col gap-4">
      <Field label={t('scope')}>
        <Select name="scope" value={scope} onChange={({ target }) => setScope(target.value as Stop['scope'])}>
          {SCOPES.map((option) => (
            <option key={option} value={option}>
              {t(`scopes.${option}`)}
            </option>
          ))}
        </Select>
      </Field>
      {scope !== 'tenant' && (
        <Field key={scope} label={t(scope)}>
          <Select name="name" required>
            <option value="">{t('choose')}</option>
            {choices?.[scope].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
      <Field label={t('reason')} hint={t('reasonHint')}>
        <Input name="reason" required pattern=".*\S.*" maxLength={500} autoComplete="off" />
      </Field>
      {(set.error ?? error) && <ErrorState error={set.error ?? error} />}
      <Button type="submit" variant="destructive" className="md:self-end" busy={set.isPending}>
        {t('action')}
      </Button>
    </form>
  );
}

function StopDialog({ trigger }: { trigger: ReactElement }) {
  const t = useTranslations('stops.set');
  const [open, setOpen] = useState(false);
  return (
    <Dialog open={open} onOpenChange={setOpen} title={t('title')} trigger={trigger}>
      <StopForm onDone={() => setOpen(false)} />
    </Dialog>
  );
}

export function SetStop({ mayStop }: { mayStop: boolean }) {
  const t = useTranslations('stops.set');
  const trigger = (
    <Button variant="destructive" disabledReason={mayStop ? undefined : t('notYou')}>
      <OctagonPause aria-hidden />
      {t('open')}
    </Button>
  );
  return <StopDialog trigger={trigger} />;
}

/** On every page. */
export function StopAtHand() {
  const t = useTranslations('stops.set');
  const trigger = (
    <button type="button" className={`${SIDEBAR_LINE} text-danger hover:bg-danger-soft max-md:order-1`}>
      <OctagonPause aria-hidden className="size-4 shrink-0" />
      <span className="max-md:sr-only">{t('atHand')}</span>
    </button>
  );
  return <StopDialog trigger={trigger} />;
}
