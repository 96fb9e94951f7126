'use client';

import { useTranslations } from 'next-intl';
import {
  askToConfirmPasskeyAction,
  removePasskeyAction,
} from '@/app/(console)/(people)/account/passkey-actions';
import { changeLink } from '@/components/config/links';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import type { PasskeyItem } from '@/lib/services/people/passkeys/list';

const TONES = {
  confirmed: 'ok',
  waiting: 'warn',
  refused: 'danger',
  unconfirmed: 'neutral',
  elsewhere: 'warn',
} as const;

interface PasskeyRowProps {
  item: PasskeyItem;
  disabledReason?: string;
  own?: boolean;
}

export function PasskeyRow({ item, disabledReason, own }: PasskeyRowProps) {
  const [t, people] = [useTranslations('passkeys'), useTranslations('people')];
  const { id, name, email, status, change_id, last_used_at } = item;
  const waitingAs = status === 'waiting' ? change_id : undefined;
  return (
    <li>
      <RowTitle
        title={own ? name : `${email} · ${name}`}
        href={own || !waitingAs ? undefined : changeLink(waitingAs)}
      >
        {own && waitingAs && <p>{t('waitingAs', { change: waitingAs })}</p>}
        {!item.signs_in && <p>{t('bySso')}</p>}
        <p className="text-xs">
          <code>{id}</code> · {people('made')} <Time value={item.created_at} />
          {last_used_at && (
            <>
              {' '}
              · {t('lastSignIn')} <Time value={last_used_at} />
            </>
          )}
        </p>
      </RowTitle>
      <Badge tone={TONES[status]}>{t(`status.${status}`)}</Badge>
      {own && status === 'unconfirmed' && (
        <ActionDialog
          size="sm"
          label={t('ask')}
          description={t('askBody')}
          given={{ id }}
          action={askToConfirmPasskeyAction}
        />
      )}
      <ActionDialog
        size="sm"
        variant="danger"
        disabledReason={disabledReason}
        label={t('remove')}
        description={t('removeBody', { name })}
        given={{ id }}
        action={removePasskeyAction}
      />
    </li>
  );
}
