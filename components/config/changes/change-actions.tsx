'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { useState, useTransition } from 'react';
import { confirmChangeAction, rejectChangeAction } from '@/app/(console)/(config)/changes/actions';
import { sign } from '@/components/people/passkeys/authenticator';
import { useSigningHindrance } from '@/components/people/passkeys/hindrance';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { useSend } from '@/components/ui/use-send';
import type { ChangeUnderReview } from '@/lib/services/config/changes/list-changes';
import { unwrap } from '@/lib/web/client';
import { RejectedAlarm } from './backtest-view';

export interface Reader {
  email: string;
  mayConfigure: boolean;
}

function hindrance({ obstacle, waits_for, sole_admin }: ChangeUnderReview, mine: boolean) {
  if (obstacle) return 'obstacle';
  if (waits_for === 'operator') return 'operator.only';
  return mine && !sole_admin ? 'yours' : undefined;
}

export function ChangeActions({ change, reader }: { change: ChangeUnderReview; reader: Reader }) {
  const t = useTranslations('changes');
  const router = useRouter();
  const [asking, setAsking] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const { change_id, signing } = change;
  const unsigned = useSigningHindrance(signing);
  const close = useSend({
    async mutationFn(confirm: boolean) {
      if (!confirm) return unwrap(rejectChangeAction(change_id));
      return unwrap(confirmChangeAction(change_id, signing && (await sign(signing.challenge, signing))));
    },
    onSettled() {
      setAsking(false);
      startRefresh(() => router.refresh());
    },
  });
  const error = close.error && <ErrorState error={close.error} className="basis-full" />;
  if (change.status !== 'waiting') return error;

  const mine = change.proposed_by === reader.email;
  const busy = close.isPending || refreshing;
  const barred = reader.mayConfigure ? hindrance(change, mine) : 'adminsOnly';
  const trigger = (
    <Button
      variant="primary"
      busy={busy && close.variables}
      disabledReason={barred ? t(barred) : unsigned?.text}
    >
      {t(mine && change.sole_admin ? 'confirm.alone' : 'confirm.action')}
    </Button>
  );
  return (
    <>
      <Button
        variant="danger"
        busy={busy && !close.variables}
        disabledReason={reader.mayConfigure ? undefined : t('adminsOnly')}
        onClick={() => close.mutate(false)}
      >
        {t(mine ? 'withdraw' : 'reject')}
      </Button>
      <Dialog
        open={asking}
        onOpenChange={setAsking}
        title={t('confirm.title')}
        description={t(
          signing ? 'passkey.confirm' : change.of === 'people' ? 'people.confirm' : 'confirm.body',
        )}
        trigger={trigger}
      >
        <div className="flex flex-col gap-4">
          <RejectedAlarm report={change.backtest} />
          <div className="flex justify-end gap-2">
            <Button onClick={() => setAsking(false)}>{t('review.back')}</Button>
            <Button variant="primary" busy={busy} onClick={() => close.mutate(true)}>
              {t('confirm.final')}
            </Button>
          </div>
        </div>
      </Dialog>
      {error}
    </>
  );
}
