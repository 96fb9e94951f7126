import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import { PageBody, PageHead } from '@/components/config/page-head';
import { Badge } from '@/components/ui/badge';
import { Live } from '@/components/ui/live';
import { Notice } from '@/components/ui/notice';
import { DashboardFilters } from '@/components/watch/dashboard/filters';
import { Overview } from '@/components/watch/dashboard/overview';
import { ReplayList } from '@/components/watch/dashboard/replay-list';
import { ReviewQualityView } from '@/components/watch/dashboard/review-view';
import { can } from '@/lib/domain/permissions';
import { readInForce } from '@/lib/services/config/in-force';
import { listReplayChecks } from '@/lib/services/watch/checks';
import { getDashboard } from '@/lib/services/watch/get-dashboard';
import { listAlerts } from '@/lib/services/watch/list-alerts';
import { getReviewQuality } from '@/lib/services/watch/review-quality';
import { getGate } from '@/lib/web/gate';
import { load, searchOf, type SearchParams, titled } from '@/lib/web/page';
import { tabsOf } from '@/lib/web/tabs';

export const generateMetadata = titled('dashboard');

export default async function DashboardPage({ searchParams }: { searchParams: SearchParams }) {
  const search = await searchOf(
    searchParams,
    'tab',
    'days',
    'until',
    'time_zone',
    'agent',
    'tool',
    'environment',
  );
  const { tab: asked, ...query } = search;
  const t = await getTranslations('dashboard');
  const { tab, tabs } = tabsOf(
    '/dashboard',
    ['overview', 'review', 'replays'],
    asked,
    (name) => t(`tabs.${name}`),
    query,
  );
  const [{ policy, keys }, alerts, view] = await load((gate, person) => {
    const views = {
      overview: async () => <Overview dashboard={await getDashboard(gate, person, query)} search={search} />,
      review: async () => (
        <ReviewQualityView
          quality={await getReviewQuality(gate, person, query)}
          mayConfigure={can(person, 'configure')}
        />
      ),
      replays: async () => <ReplayList checks={(await listReplayChecks(gate, person, query)).items} />,
    };
    return Promise.all([
      readInForce(gate, person),
      listAlerts(gate, person, { status: 'open' }),
      views[tab](),
    ]);
  });
  const choices = {
    agent: [...keys.values()].map(({ agent }) => agent).sort(),
    tool: [...policy.tools.keys()].sort(),
    environment: policy.config.contexts.map(({ environment }) => environment),
  };
  const firing = [...new Set(alerts.items.map(({ kind }) => kind))];
  const kinds = await getTranslations('alerts.kinds');

  return (
    <>
      <PageHead
        title={t('title')}
        tabs={tabs}
        badges={
          getGate().sampleData && (
            <span className="flex py-1.5">
              <Badge tone="warn">{t('sample')}</Badge>
            </span>
          )
        }
      />
      {tab === 'overview' && <Live seconds={60} />}
      <PageBody wide={tab === 'overview'}>
        {firing.length > 0 && (
          <Notice tone="danger">
            <Link href="/alerts" className="link">
              {t('firing')}
            </Link>{' '}
            {firing.map((kind) => kinds(`${kind}.label`)).join(' · ')}
          </Notice>
        )}
        <DashboardFilters search={search} choices={choices} />
        {view}
      </PageBody>
    </>
  );
}
