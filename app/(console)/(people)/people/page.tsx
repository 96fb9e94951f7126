import { Users } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import type { ComponentType } from 'react';
import { changeLink } from '@/components/config/links';
import { PageBody, PageHead } from '@/components/config/page-head';
import { Pager } from '@/components/config/pager';
import { AddButton } from '@/components/people/add';
import { PasskeyRow } from '@/components/people/passkeys/passkey-row';
import { InvitationRow, MemberRow, SecretRow, SsoRuleRow } from '@/components/people/rows';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { Rows } from '@/components/ui/rows';
import type { List } from '@/lib/core/wire';
import { can, type Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { listChanges } from '@/lib/services/config/changes/list-changes';
import { readInForce } from '@/lib/services/config/in-force';
import { listInvitations } from '@/lib/services/people/invitations';
import { listKeys, type KeyItem } from '@/lib/services/people/list-keys';
import { listUsers } from '@/lib/services/people/list-users';
import { listPasskeys } from '@/lib/services/people/passkeys/list';
import { listSsoRules } from '@/lib/services/people/sso-rules';
import { listTokens, type TokenItem } from '@/lib/services/people/tokens';
import { getGate } from '@/lib/web/gate';
import { load, requirePerson, searchOf, type SearchParams, titled } from '@/lib/web/page';
import { tabsOf } from '@/lib/web/tabs';

export const generateMetadata = titled('people');

interface Standing {
  disabledReason?: string;
  admins: number;
}

function listed<Item>(
  list: (gate: Gate, who: Person, input: unknown) => Promise<List<Item>>,
  Row: ComponentType<{ item: Item } & Standing>,
  keyOf: (item: Item) => string,
) {
  return async (cursor: string | undefined, standing: Standing) => {
    const { items, next_cursor } = await load((gate, person) => list(gate, person, { cursor }));
    return {
      rows: items.map((item) => <Row key={keyOf(item)} item={item} {...standing} />),
      next_cursor,
    };
  };
}

const LISTS = {
  members: listed(listUsers, MemberRow, ({ email }) => email),
  invitations: listed(listInvitations, InvitationRow, ({ email }) => email),
  keys: listed<KeyItem>(listKeys, SecretRow, ({ id }) => id),
  tokens: listed<TokenItem>(listTokens, SecretRow, ({ id }) => id),
  passkeys: listed(listPasskeys, PasskeyRow, ({ id }) => id),
  sso: listed(listSsoRules, SsoRuleRow, ({ provider_group }) => provider_group),
};

export default async function PeoplePage({ searchParams }: { searchParams: SearchParams }) {
  const search = await searchOf(searchParams, 'tab', 'cursor');
  const t = await getTranslations('people');
  const { tab, tabs } = tabsOf(
    '/people',
    ['members', 'invitations', 'keys', 'tokens', 'passkeys', 'sso'],
    search.tab,
    (name) => t(`tabs.${name}`),
  );
  const disabledReason = can(await requirePerson(), 'configure') ? undefined : t('adminsOnly');
  const { policy, people } = await load(readInForce);
  const admins = [...people.values()].filter(({ roles }) => roles.includes('admin')).length;
  const { rows, next_cursor } = await LISTS[tab](search.cursor, { disabledReason, admins });
  const changes = await load((gate, person) => listChanges(gate, person, { status: 'waiting' }));
  const waiting = changes.items.filter((change) => change.of === 'people');
  return (
    <>
      <PageHead title={t('title')} tabs={tabs}>
        {tab !== 'passkeys' && (
          <AddButton
            key={tab}
            tab={tab}
            contexts={[...policy.contexts.keys()]}
            disabledReason={disabledReason}
          />
        )}
      </PageHead>
      <PageBody>
        {waiting.length > 0 && (
          <Notice tone="warn">
            <p>{t('waiting')}</p>
            {waiting.map(({ change_id, diff }) => (
              <Link
                key={change_id}
                href={changeLink(change_id)}
                prefetch={false}
                className="link mr-3 wrap-anywhere"
              >
                {diff[0]?.name}
              </Link>
            ))}
          </Notice>
        )}
        {tab === 'sso' && (
          <Notice>{t(getGate().sso ? 'ssoOn' : 'ssoOff', { issuer: getGate().sso?.issuer ?? '' })}</Notice>
        )}
        {rows.length === 0 ? (
          <EmptyState icon={Users} title={t('none')}>
            {t(`empty.${tab}`)}
          </EmptyState>
        ) : (
          <Rows label={t(`tabs.${tab}`)}>{rows}</Rows>
        )}
        <Pager path="/people" search={search} next={next_cursor} />
      </PageBody>
    </>
  );
}
