'use client';

import { useTranslations } from 'next-intl';
import { revokeCredentialAction, setCredentialAction } from '@/app/(console)/(config)/credentials/actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Checkbox } from '@/components/ui/checkbox';
import { Disclosure } from '@/components/ui/disclosure';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import { RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import type { CredentialItem } from '@/lib/services/config/list-credentials';

const TONES = {
  set: 'ok',
  missing: 'warn',
  revoked: 'neutral',
  moved: 'high',
  unreadable: 'danger',
} as const;

function ValueFields({ askOwner, oauth }: { askOwner?: boolean; oauth?: CredentialItem['oauth'] }) {
  const t = useTranslations('credentials');
  return (
    <>
      {askOwner && (
        <Field label={t('owner')} hint={t('ownerHint')}>
          <Input name="owner" type="email" required />
        </Field>
      )}
      <Field label={t(oauth ? 'oauth.secret' : 'value')} hint={t('valueHint')}>
        <Input name="value" type="password" autoComplete="new-password" required />
      </Field>
      <Disclosure summary={t('oauth.title')} defaultOpen={Boolean(oauth)}>
        <div className="flex flex-col gap-3">
          <p className="text-muted">{t('oauth.intro')}</p>
          {(['token_url', 'client_id', 'scope', 'audience'] as const).map((name) => (
            <Field key={name} label={t(`oauth.${name}`)}>
              <Input name={name} defaultValue={oauth?.[name]} autoComplete="off" />
            </Field>
          ))}
          <Field label={t('oauth.auth')}>
            <Select name="auth" defaultValue={oauth?.auth}>
              {['basic', 'post'].map((way) => (
                <option key={way} value={way}>
                  client_secret_{way}
                </option>
              ))}
            </Select>
          </Field>
          {oauth && <Checkbox name="plain" label={t('oauth.plain')} />}
        </div>
      </Disclosure>
    </>
  );
}

export function CredentialRow({
  item: { name, owner, state, goes_to, unused, set_at, version = 0, oauth },
  mayConfigure,
}: {
  item: CredentialItem;
  mayConfigure: boolean;
}) {
  const t = useTranslations('credentials');
  const shared = { size: 'sm', disabledReason: mayConfigure ? undefined : t('adminsOnly') } as const;
  const set = {
    ...shared,
    disabledReason: shared.disabledReason ?? (unused && t('unused')),
    action: setCredentialAction,
    title: t('setTitle', { name }),
    submit: t('save'),
  };
  const holdsValue = state !== 'missing' && state !== 'revoked';
  return (
    <li>
      <RowTitle title={[name, owner].filter(Boolean).join(' · ')}>
        {state === 'set' ? t('goesTo', { places: goes_to.join(', ') }) : t(`meanings.${state}`)}{' '}
        {set_at && (
          <>
            · <Time value={set_at} />
          </>
        )}
      </RowTitle>
      {oauth && <Badge>OAuth</Badge>}
      <Badge tone={TONES[state]}>{t(`states.${state}`)}</Badge>
      <ActionDialog
        {...set}
        label={t(holdsValue ? 'rotate' : 'set')}
        given={{ name, owner, seen_version: String(version) }}
      >
        <ValueFields oauth={oauth} />
      </ActionDialog>
      {!owner && (
        <ActionDialog {...set} label={t('forOwner')} given={{ name }}>
          <ValueFields askOwner />
        </ActionDialog>
      )}
      {holdsValue && (
        <ActionDialog
          {...shared}
          variant="danger"
          label={t('revoke')}
          title={t('revokeTitle', { name })}
          description={t('revokeBody')}
          action={revokeCredentialAction}
          given={{ name, owner }}
        />
      )}
    </li>
  );
}
