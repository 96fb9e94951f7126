import { Scale } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { liftLegalHoldAction, placeLegalHoldAction } from '@/app/(console)/(audit)/retention/actions';
import { Actor } from '@/components/config/actor';
import { ActionDialog } from '@/components/ui/action-dialog';
import { AgentText } from '@/components/ui/agent-text';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Rows, RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import { LIMITS } from '@/lib/core/limits';
import type { LegalHold } from '@/lib/views/runs/types';
import { runLink } from '@/lib/web/links';

function Reason() {
  const t = useTranslations('retention.holds');
  return (
    <Field label={t('reason')} hint={t('reasonHint')}>
      <Input name="reason" required pattern=".*\S.*" maxLength={LIMITS.searchChars} autoComplete="off" />
    </Field>
  );
}

/** With no `runId`, it asks which run. */
export function PlaceHold({ runId, mayPlace }: { runId?: string; mayPlace: boolean }) {
  const t = useTranslations('retention');
  return (
    <ActionDialog
      label={t(runId ? 'holds.place.onRun' : 'holds.place.title')}
      title={t('holds.place.title')}
      description={t('holds.place.body')}
      submit={t('holds.place.submit')}
      size={runId ? 'sm' : undefined}
      disabledReason={mayPlace ? undefined : t('adminsOnly')}
      action={placeLegalHoldAction}
      given={runId ? { run_id: runId } : undefined}
    >
      {!runId && (
        <Field label={t('holds.run')}>
          <Input name="run_id" required maxLength={LIMITS.idChars} autoComplete="off" />
        </Field>
      )}
      <Reason />
    </ActionDialog>
  );
}

function LiftHold({ runId, mayLift }: { runId: string; mayLift: boolean }) {
  const t = useTranslations('retention');
  return (
    <ActionDialog
      label={t('holds.lift.open')}
      title={t('holds.lift.title')}
      description={t('holds.lift.body', { run: runId })}
      submit={t('holds.lift.title')}
      variant="danger"
      size="sm"
      disabledReason={mayLift ? undefined : t('adminsOnly')}
      action={liftLegalHoldAction}
      given={{ run_id: runId }}
    >
      <Reason />
    </ActionDialog>
  );
}

function Account({ hold: { reason, actor, placed_at } }: { hold: LegalHold }) {
  return (
    <>
      <AgentText text={reason} foldAt={300} />
      <p className="text-muted text-xs">
        <Actor actor={actor} /> · <Time value={placed_at} />
      </p>
    </>
  );
}

export function HoldList({ holds, mayLift }: { holds: LegalHold[]; mayLift: boolean }) {
  const t = useTranslations('retention.holds');
  if (holds.length === 0) return <p>{t('none')}</p>;
  return (
    <Rows label={t('title')}>
      {holds.map((hold) => (
        <li key={hold.run_id}>
          <RowTitle title={hold.run_id} href={runLink(hold.run_id)}>
            <Account hold={hold} />
          </RowTitle>
          <LiftHold runId={hold.run_id} mayLift={mayLift} />
        </li>
      ))}
    </Rows>
  );
}

/** On the page of `runId`, which may have the hold from another run. */
export function HoldNotice({ runId, hold, mayLift }: { runId: string; hold: LegalHold; mayLift: boolean }) {
  const t = useTranslations('retention.holds');
  const isOwn = hold.run_id === runId;
  return (
    <Notice icon={Scale} action={isOwn && <LiftHold runId={runId} mayLift={mayLift} />}>
      <p className="font-medium">
        {t.rich(isOwn ? 'own' : 'inherited', {
          run: () => (
            <Link href={runLink(hold.run_id)} className="link">
              {hold.run_id}
            </Link>
          ),
        })}
      </p>
      <Account hold={hold} />
    </Notice>
  );
}
