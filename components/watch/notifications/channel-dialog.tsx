'use client';

import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { setChannelAction } from '@/app/(console)/(watch)/notifications/actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Checkbox } from '@/components/ui/checkbox';
import { Checkboxes } from '@/components/ui/checkboxes';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import { RISK_LEVELS } from '@/lib/core/vocabulary';
import {
  type AppKind,
  CHANNEL_KINDS,
  type ChannelKind,
  CHANNELS,
  isApp,
  NOTICE_TOPICS,
  TOPICS,
} from '@/lib/domain/watch/channel-kinds';
import type { ChannelItem } from '@/lib/services/watch/list-channels';

function AddressFields({ kind, channel }: { kind: ChannelKind; channel?: ChannelItem }) {
  const t = useTranslations('notifications');
  const { mails, secret } = CHANNELS[kind];
  return (
    <>
      <Field
        label={t(mails ? 'server' : 'url')}
        hint={t(!channel ? 'urlHow' : mails ? 'serverKept' : 'urlKept')}
      >
        <Input
          name="url"
          required={!channel}
          autoComplete="off"
          placeholder={mails ? 'smtp://user:password@mail.example.com:587' : 'https://'}
        />
      </Field>
      {secret && (
        <Field label={t('secret')} hint={secret === 'made' ? t('secretMade') : undefined}>
          <Input name="secret" type="password" autoComplete="off" />
        </Field>
      )}
      {mails &&
        (['from', 'to'] as const).map((name) => (
          <Field key={name} label={t(name)}>
            <Input
              name={name}
              type="email"
              multiple={name === 'to'}
              required
              defaultValue={channel?.[name]?.toString()}
            />
          </Field>
        ))}
    </>
  );
}

function AppFields({ kind, channel }: { kind: AppKind; channel?: ChannelItem }) {
  const t = useTranslations('notifications.apps');
  return (
    <>
      <p className="text-muted">{t(`${kind}.how`)}</p>
      {(['app', 'secret'] as const).map((name) => (
        <Field key={name} label={t(`${kind}.${name}`)} hint={channel && t('kept')}>
          <Input name={name} type="password" autoComplete="off" required={!channel} />
        </Field>
      ))}
      <Field label={t(`${kind}.chat`)}>
        <Input name="chat" required defaultValue={channel?.chat} />
      </Field>
      <Field label={t('url')} hint={t(channel ? 'urlKept' : `${kind}.url`)}>
        <Input name="url" autoComplete="off" placeholder={channel?.shown ?? CHANNELS[kind].app?.url} />
      </Field>
      <Checkbox name="decides" label={t('decides')} defaultChecked={channel?.decides} />
    </>
  );
}

function ChannelFields({ channel }: { channel?: ChannelItem }) {
  const t = useTranslations('notifications');
  const risks = useTranslations('common.risk');
  const [kind, setKind] = useState<ChannelKind>(channel?.kind ?? 'slack');
  return (
    <>
      {!channel && (
        <div className="grid grid-cols-2 gap-3">
          <Field label={t('name')}>
            <Input name="name" required maxLength={64} />
          </Field>
          <Field label={t('kind')}>
            <Select name="kind" value={kind} onChange={({ target }) => setKind(target.value as ChannelKind)}>
              {CHANNEL_KINDS.map((each) => (
                <option key={each} value={each}>
                  {t(`kinds.${each}`)}
                </option>
              ))}
            </Select>
          </Field>
        </div>
      )}
      {isApp(kind) ? (
        <AppFields key={kind} {...{ kind, channel }} />
      ) : (
        <AddressFields {...{ kind, channel }} />
      )}
      <Checkbox name="allow_private" label={t('allowPrivate')} defaultChecked={channel?.allow_private} />
      <Checkboxes
        legend={t('takes')}
        name="topics"
        options={(CHANNELS[kind].follows ? TOPICS : NOTICE_TOPICS).map((value) => [
          value,
          t(`topics.${value}`),
        ])}
        checked={channel?.topics ?? [...NOTICE_TOPICS]}
      />
      <Checkboxes
        legend={t('risks')}
        name="risk_levels"
        options={RISK_LEVELS.map((value) => [value, risks(value)])}
        checked={channel?.risk_levels ?? [...RISK_LEVELS]}
      />
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('groups')} hint={t('groupsHow')}>
          <Input name="groups" defaultValue={channel?.groups.join(', ')} />
        </Field>
        <Field label={t('language')}>
          <Select name="locale" defaultValue={channel?.locale}>
            <option value="en">English</option>
            <option value="zh">简体中文</option>
          </Select>
        </Field>
      </div>
    </>
  );
}

export function ChannelDialog({
  channel,
  disabledReason,
}: {
  channel?: ChannelItem;
  disabledReason?: string;
}) {
  const t = useTranslations('notifications');
  return (
    <ActionDialog
      {...(channel
        ? {
            size: 'sm',
            title: channel.name,
            given: { name: channel.name, kind: channel.kind, editing: 'true' },
          }
        : { variant: 'primary' })}
      label={t(channel ? 'edit' : 'add')}
      submit={t('save')}
      secretNote={t('secretOnce')}
      disabledReason={disabledReason}
      action={setChannelAction}
    >
      <ChannelFields channel={channel} />
    </ActionDialog>
  );
}
