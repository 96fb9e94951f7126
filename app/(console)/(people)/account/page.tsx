import { getTranslations } from 'next-intl/server';
import { PageBody, PageHead, Part } from '@/components/config/page-head';
import { Pager } from '@/components/config/pager';
import { Absences } from '@/components/people/absences';
import { NewToken } from '@/components/people/add';
import { ChatAccounts } from '@/components/people/chat-accounts';
import { HoldingText } from '@/components/people/holding';
import { OwnApps, OwnServers } from '@/components/people/own-connections';
import { OwnPasskeys } from '@/components/people/passkeys/own-passkeys';
import { PasswordForm } from '@/components/people/password-form';
import { OwnDevices } from '@/components/people/push/own-devices';
import { SecretRow } from '@/components/people/rows';
import { Rows } from '@/components/ui/rows';
import { PASSWORD_CHARS } from '@/lib/auth/passwords';
import { listOwnTokens } from '@/lib/services/people/tokens';
import { load, requirePerson, searchOf, type SearchParams } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('shell'))('sections.account') };
}

export default async function AccountPage({ searchParams }: { searchParams: SearchParams }) {
  const person = await requirePerson();
  const search = await searchOf(searchParams, 'cursor');
  const tokens = await load((gate) => listOwnTokens(gate, person, search));
  const [t, shell] = [await getTranslations('auth.account'), await getTranslations('shell')];
  return (
    <>
      <PageHead title={shell('sections.account')} />
      <PageBody>
        <Part title={person.email}>
          <p className="text-muted">
            <HoldingText held={person} />
          </p>
        </Part>
        <Absences person={person} />
        <OwnDevices />
        <OwnPasskeys />
        <ChatAccounts person={person} />
        <OwnServers />
        <OwnApps bySso={person.bySso} />
        <Part title={t('title')}>
          <PasswordForm least={PASSWORD_CHARS.min} bySso={person.bySso} />
        </Part>
        <Part title={t('tokens')}>
          <p className="text-muted">{t(person.bySso ? 'tokensBySso' : 'tokensBody')}</p>
          {tokens.items.length > 0 && (
            <Rows label={t('tokens')}>
              {tokens.items.map((item) => (
                <SecretRow key={item.id} item={item} />
              ))}
            </Rows>
          )}
          <Pager path="/account" search={search} next={tokens.next_cursor} />
          <div>
            <NewToken />
          </div>
        </Part>
      </PageBody>
    </>
  );
}
