'use client';

import { useTranslations } from 'next-intl';
import { revokeAppAction } from '@/app/(console)/(people)/account/actions';
import {
  removeMemberAction,
  removeSsoRuleAction,
  revokeKeyAction,
  revokeTokenAction,
  setMemberAction,
  setSsoRuleAction,
  signOutMemberAction,
  withdrawInvitationAction,
} from '@/app/(console)/(people)/people/actions';
import { RecordModeBadge } from '@/components/config/contexts/record-mode';
import { ActionDialog } from '@/components/ui/action-dialog';
import { AgentText } from '@/components/ui/agent-text';
import { Badge } from '@/components/ui/badge';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import type { Held } from '@/lib/domain/access';
import type { InvitationItem } from '@/lib/services/people/invitations';
import type { KeyItem } from '@/lib/services/people/list-keys';
import type { Member } from '@/lib/services/people/member';
import type { SsoRule } from '@/lib/services/people/sso-rules';
import type { TokenItem } from '@/lib/services/people/tokens';
import { HoldingFields, HoldingText } from './holding';
import { useReviewed } from './use-reviewed';

interface RowProps<Item> {
  item: Item;
  disabledReason?: string;
}

const seenOf = ({ roles, groups }: Held) => JSON.stringify({ roles, groups });

export function MemberRow({ item, disabledReason, admins }: RowProps<Member> & { admins: number }) {
  const t = useTranslations('people');
  const { email, by_sso } = item;
  const save = useReviewed(setMemberAction);
  const shared = { size: 'sm', disabledReason, given: { email } } as const;
  return (
    <li>
      <RowTitle title={email}>
        <HoldingText held={item} />
      </RowTitle>
      {by_sso && <Badge>{t('bySso')}</Badge>}
      <ActionDialog
        {...shared}
        label={t('edit')}
        title={email}
        description={by_sso ? `${t('leavesSso')} ${t('editBody')}` : t('editBody')}
        submit={t('save')}
        given={{ email, seen: seenOf(item) }}
        action={save}
      >
        <HoldingFields held={item} />
        <Field label={t('newPassword')} hint={t('newPasswordHint')}>
          <Input name="password" type="password" autoComplete="new-password" />
        </Field>
      </ActionDialog>
      <ActionDialog
        {...shared}
        label={t('signOut')}
        description={t('signOutBody', { email })}
        action={signOutMemberAction}
      />
      <ActionDialog
        {...shared}
        variant="danger"
        label={t('remove')}
        disabledReason={
          disabledReason ?? (admins === 1 && item.roles.includes('admin') ? t('onlyAdmin') : undefined)
        }
        description={t(by_sso ? 'removeSsoBody' : 'removeBody', { email })}
        action={removeMemberAction}
      />
    </li>
  );
}

export function InvitationRow({ item, disabledReason }: RowProps<InvitationItem>) {
  const t = useTranslations('people');
  const { email } = item;
  return (
    <li>
      <RowTitle title={email}>
        <HoldingText held={item} /> · {t('until')} <Time value={item.expires_at} />
      </RowTitle>
      {item.expired && <Badge>{t('expired')}</Badge>}
      <ActionDialog
        size="sm"
        variant="danger"
        disabledReason={disabledReason}
        label={t('withdraw')}
        description={t('withdrawBody', { email })}
        given={{ email }}
        action={withdrawInvitationAction}
      />
    </li>
  );
}

/** A person's token, or an agent's key. With `own`, it is the key of one of the reader's apps. */
export function SecretRow({ item, disabledReason, own }: RowProps<TokenItem | KeyItem> & { own?: boolean }) {
  const t = useTranslations('people');
  const isKey = 'agent' in item;
  const name = isKey ? item.agent : (item.email ?? item.id);
  return (
    <li>
      <RowTitle title={name}>
        {isKey && item.app && (
          <p>
            {t('appAt', { host: item.app.host })}{' '}
            <AgentText text={item.app.name} className="whitespace-normal!" />
          </p>
        )}
        {isKey && (
          <p>
            {item.context} <RecordModeBadge context={item.context} />{' '}
            {item.owner && `· ${t('ownedBy', { owner: item.owner })}`}
          </p>
        )}
        <p className="text-xs">
          <code>{item.id}</code> · {t('made')} <Time value={item.created_at} /> ·{' '}
          {item.last_used_at ? (
            <>
              {t('lastUsed')} <Time value={item.last_used_at} />
            </>
          ) : (
            t('neverUsed')
          )}
        </p>
      </RowTitle>
      {'refused' in item && item.refused && !item.revoked_at && <Badge tone="warn">{t('refused')}</Badge>}
      {item.revoked_at ? (
        <Badge>{t('revoked')}</Badge>
      ) : (
        <ActionDialog
          size="sm"
          variant="danger"
          disabledReason={disabledReason}
          label={t('revoke')}
          description={t('revokeBody', { name })}
          given={{ id: item.id }}
          action={own ? revokeAppAction : isKey ? revokeKeyAction : revokeTokenAction}
        />
      )}
    </li>
  );
}

export function SsoRuleRow({ item, disabledReason }: RowProps<SsoRule>) {
  const t = useTranslations('people');
  const { provider_group } = item;
  const save = useReviewed(setSsoRuleAction);
  const shared = { size: 'sm', disabledReason, given: { provider_group } } as const;
  return (
    <li>
      <RowTitle title={provider_group}>
        <HoldingText held={item} />
      </RowTitle>
      <ActionDialog
        {...shared}
        label={t('edit')}
        title={provider_group}
        submit={t('save')}
        given={{ provider_group, seen: seenOf(item) }}
        action={save}
      >
        <HoldingFields held={item} />
      </ActionDialog>
      <ActionDialog
        {...shared}
        variant="danger"
        label={t('remove')}
        description={t('removeRuleBody')}
        action={removeSsoRuleAction}
      />
    </li>
  );
}
