import { getTranslations } from 'next-intl/server';
import { createChatCodeAction, unlinkChatAction } from '@/app/(console)/(people)/account/chat-actions';
import { Part } from '@/components/config/page-head';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Rows, RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import { can, type Person } from '@/lib/domain/permissions';
import { listChatAccounts } from '@/lib/services/people/chat-accounts';
import { load } from '@/lib/web/page';

export async function ChatAccounts({ person }: { person: Person }) {
  const items = (await load(listChatAccounts)).filter(({ account }) => account ?? can(person, 'decide'));
  if (items.length === 0) return null;
  const t = await getTranslations('notifications');
  return (
    <Part title={t('accounts.title')}>
      <p className="text-muted">{t('accounts.body')}</p>
      <Rows label={t('accounts.title')}>
        {items.map(({ service, kind, host, account, linked_at }) => (
          <li key={service}>
            <RowTitle title={t(`kinds.${kind}`)}>
              {host} · {account ? t('accounts.linked', { account }) : t('accounts.unlinked')}
              {linked_at && (
                <>
                  {' · '}
                  <Time value={linked_at} />
                </>
              )}
            </RowTitle>
            <ActionDialog
              size="sm"
              given={{ service }}
              {...(account
                ? {
                    label: t('accounts.unlink'),
                    description: t('accounts.unlinkHow'),
                    action: unlinkChatAction,
                  }
                : {
                    label: t('accounts.link'),
                    description: t('accounts.linkHow'),
                    submit: t('accounts.getCode'),
                    secretNote: t('accounts.code'),
                    action: createChatCodeAction,
                  })}
            />
          </li>
        ))}
      </Rows>
    </Part>
  );
}
