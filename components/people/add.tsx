'use client';

import { useTranslations } from 'next-intl';
import { createTokenAction } from '@/app/(console)/(people)/account/actions';
import { createKeyAction, inviteAction, setSsoRuleAction } from '@/app/(console)/(people)/people/actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import { HoldingFields } from './holding';
import { useReviewed } from './use-reviewed';

export type PeopleTab = 'members' | 'invitations' | 'tokens' | 'keys' | 'sso';

export function NewToken() {
  const t = useTranslations('people');
  return (
    <ActionDialog
      label={t('newToken')}
      description={t('newTokenBody')}
      submit={t('create')}
      secretNote={t('shownOnce')}
      action={createTokenAction}
    />
  );
}

/** The button that adds one of what the tab lists. */
export function AddButton({
  tab,
  contexts,
  disabledReason,
}: {
  tab: PeopleTab;
  contexts: string[];
  disabledReason?: string;
}) {
  const t = useTranslations('people');
  const shared = { variant: 'primary', disabledReason, secretNote: t('shownOnce') } as const;
  const saveRule = useReviewed(setSsoRuleAction);
  switch (tab) {
    case 'members':
    case 'invitations':
      return (
        <ActionDialog
          {...shared}
          label={t('invite')}
          submit={t('makeLink')}
          secretNote={t('sendLink')}
          action={inviteAction}
        >
          <Field label={t('email')}>
            <Input name="email" type="email" required autoComplete="off" />
          </Field>
          <HoldingFields />
        </ActionDialog>
      );
    case 'tokens':
      return <NewToken />;
    case 'keys':
      return (
        <ActionDialog
          {...shared}
          disabledReason={disabledReason ?? (contexts.length === 0 ? t('noContext') : undefined)}
          label={t('newKey')}
          submit={t('create')}
          action={createKeyAction}
        >
          <Field label={t('agent')} hint={t('agentHint')}>
            <Input name="agent" required autoCapitalize="none" autoComplete="off" />
          </Field>
          <Field label={t('context')}>
            <Select name="context" required>
              {contexts.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          <Field label={t('owner')} hint={t('ownerHint')}>
            <Input name="owner" type="email" autoComplete="off" />
          </Field>
        </ActionDialog>
      );
    case 'sso':
      return (
        <ActionDialog {...shared} label={t('newRule')} submit={t('save')} action={saveRule}>
          <Field label={t('providerGroup')} hint={t('providerGroupHint')}>
            <Input name="provider_group" required autoComplete="off" />
          </Field>
          <HoldingFields />
        </ActionDialog>
      );
  }
}
