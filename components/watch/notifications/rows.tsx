'use client';

import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { removeChannelAction, testChannelAction } from '@/app/(console)/(watch)/notifications/actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { AgentText } from '@/components/ui/agent-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import { useSend } from '@/components/ui/use-send';
import { TOPICS } from '@/lib/domain/watch/channel-kinds';
import type { ChannelItem, DeliveryItem } from '@/lib/services/watch/list-channels';
import { unwrap } from '@/lib/web/client';
import { ChannelDialog } from './channel-dialog';

const TONES = {
  waiting: 'neutral',
  failed: 'danger',
  partial: 'high',
  sent: 'ok',
  skipped: 'neutral',
} as const;

function FeedState({ feed: { behind_since, error, missed_at } }: { feed: NonNullable<ChannelItem['feed']> }) {
  const t = useTranslations('notifications.feed');
  return (
    <>
      <p>
        {behind_since ? t.rich('behind', { time: () => <Time value={behind_since} /> }) : t('upToDate')}{' '}
        {error && <AgentText text={error} className="text-danger" />}
      </p>
      {missed_at && (
        <p className="text-danger">{t.rich('missed', { time: () => <Time value={missed_at} /> })}</p>
      )}
    </>
  );
}

export function ChannelRow({ channel, disabledReason }: { channel: ChannelItem; disabledReason?: string }) {
  const t = useTranslations('notifications');
  const router = useRouter();
  const { name, kind, shown, topics, groups, failing, gone, undelivered, delivered_at, decides, connection } =
    channel;
  const test = useSend({
    mutationFn: () => unwrap(testChannelAction(name)),
    onSuccess: () => router.refresh(),
  });
  const fixedBy = channel.configured ? t('changeInFile') : disabledReason;
  const takes = TOPICS.filter((topic) => topics.includes(topic)).map((topic) => t(`topics.${topic}`));
  return (
    <li>
      <RowTitle title={name}>
        {[t(`kinds.${kind}`), shown, ...takes, ...groups, ...(decides ? [t('apps.deciding')] : [])].join(
          ' · ',
        )}
        {connection?.error && (
          <p className="text-danger">
            {t('apps.cannotConnect')} <AgentText text={connection.error} />
          </p>
        )}
        {channel.lacks && (
          <p className="text-warn">
            {t.rich('lacks', {
              names: channel.lacks.join(', '),
              link: (text) => (
                <Link href="/credentials" className="link">
                  {text}
                </Link>
              ),
            })}
          </p>
        )}
        {channel.feed && <FeedState feed={channel.feed} />}
        {gone && <p className="text-danger">{t('gone')}</p>}
        <p role="status" className={test.data?.status === 'sent' ? 'text-ok' : 'text-danger'}>
          {test.data && test.data.status !== 'skipped' && t(`tested.${test.data.status}`)}{' '}
          {test.data?.error && <AgentText text={test.data.error} />}
        </p>
        {test.error && <ErrorState error={test.error} />}
      </RowTitle>
      {channel.configured && <Badge>{t('configured')}</Badge>}
      {connection && (
        <Badge tone={connection.connected ? 'ok' : 'high'}>
          {t(connection.connected ? 'apps.connected' : 'apps.notConnected')}
        </Badge>
      )}
      {failing && <Badge tone="danger">{t('failing', { count: undelivered })}</Badge>}
      {!failing && !delivered_at && <Badge>{t('untried')}</Badge>}
      <Button size="sm" busy={test.isPending} disabledReason={disabledReason} onClick={() => test.mutate()}>
        {t('test')}
      </Button>
      <ChannelDialog channel={channel} disabledReason={fixedBy} />
      <ActionDialog
        size="sm"
        variant="danger"
        label={t('remove')}
        description={t('removeHow', { count: undelivered })}
        disabledReason={fixedBy}
        given={{ name }}
        action={removeChannelAction}
      />
    </li>
  );
}

export function DeliveryRow({
  delivery: { channel, status, attempts, error, notice, created_at, deferred, refused },
}: {
  delivery: DeliveryItem;
}) {
  const t = useTranslations('notifications');
  const kinds = useTranslations('alerts.kinds');
  const about = notice.alert ? kinds(`${notice.alert}.label`) : (notice.tool ?? notice.agent ?? '');
  return (
    <li>
      <RowTitle title={t(`notices.${notice.type}`, { about })} href={notice.path}>
        {channel} · <Time value={created_at} /> {attempts > 1 && `· ${t('attempts', { count: attempts })}`}
        {refused.length > 0 && <p>{t('refused', { names: refused.join(', ') })}</p>}
        {deferred.length > 0 && <p>{t('deferred', { names: deferred.join(', ') })}</p>}
        {error && <AgentText text={error} className="text-danger block" />}
      </RowTitle>
      <Badge tone={TONES[status]}>{t(`status.${status}`)}</Badge>
    </li>
  );
}
