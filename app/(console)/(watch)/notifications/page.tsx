import { Send } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import { PageBody, PageHead } from '@/components/config/page-head';
import { Pager } from '@/components/config/pager';
import { EmptyState } from '@/components/ui/empty-state';
import { Live } from '@/components/ui/live';
import { Rows } from '@/components/ui/rows';
import { ChannelDialog } from '@/components/watch/notifications/channel-dialog';
import { ChannelRow, DeliveryRow } from '@/components/watch/notifications/rows';
import { LIMITS } from '@/lib/core/limits';
import { can } from '@/lib/domain/permissions';
import { listChannels, listDeliveries } from '@/lib/services/watch/list-channels';
import { load, requirePerson, searchOf, type SearchParams, titled } from '@/lib/web/page';
import { tabsOf } from '@/lib/web/tabs';

export const generateMetadata = titled('notifications');

export default async function NotificationsPage({ searchParams }: { searchParams: SearchParams }) {
  const search = await searchOf(searchParams, 'tab', 'cursor');
  const t = await getTranslations('notifications');
  const { tab, tabs } = tabsOf('/notifications', ['channels', 'deliveries', 'failed'], search.tab, (name) =>
    t(`tabs.${name}`),
  );
  const disabledReason = can(await requirePerson(), 'configure') ? undefined : t('adminsOnly');
  const { rows, next } = await load(async (gate, person) => {
    if (tab === 'channels') {
      const { items } = await listChannels(gate, person);
      return {
        rows: items.map((channel) => <ChannelRow key={channel.name} {...{ channel, disabledReason }} />),
        next: null,
      };
    }
    const { items, next_cursor } = await listDeliveries(gate, person, {
      cursor: search.cursor,
      status: tab === 'failed' ? tab : undefined,
    });
    return {
      rows: items.map((delivery) => <DeliveryRow key={delivery.channel + delivery.id} delivery={delivery} />),
      next: next_cursor,
    };
  });
  const isFull = tab === 'channels' && rows.length >= LIMITS.channels;
  return (
    <>
      <PageHead title={t('title')} tabs={tabs}>
        <ChannelDialog disabledReason={disabledReason ?? (isFull ? t('full') : undefined)} />
      </PageHead>
      {!search.cursor && <Live seconds={10} />}
      {rows.length === 0 ? (
        <EmptyState icon={Send} title={t('none')}>
          {t(`empty.${tab}`)}
        </EmptyState>
      ) : (
        <PageBody>
          <Rows label={t(`tabs.${tab}`)}>{rows}</Rows>
          <Pager path="/notifications" search={search} next={next} />
        </PageBody>
      )}
    </>
  );
}
