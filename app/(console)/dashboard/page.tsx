import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import { DashboardFilters } from '@/components/dashboard/filters';
import { Overview } from '@/components/dashboard/overview';
import { ReplayList } from '@/components/dashboard/replay-list';
import { ReviewQualityView } from '@/components/dashboard/review-view';
import { PageBody, PageHead } from '@/components/registry/page-head';
import { Badge } from '@/components/ui/badge';
import { Live } from '@/components/ui/live';
import { Notice } from '@/components/ui/notice';
import { can } from '@/lib/domain/permissions';
import { listAlerts } from '@/lib/services/alerts/list';
import { readInForce } from '@/lib/services/config/in-force';
import { getDashboard } from '@/lib/services/dashboard/get';
import { getReviewQuality } from '@/lib/services/dashboard/review-quality';
import { listReplayChecks } from '@/lib/services/watch/checks';
import { getGate } from '@/lib/web/gate';
import { load, searchOf, type SearchParams } from '@/lib/web/page';
import { tabsOf } from '@/lib/web/tabs';
import { titled } from '@/lib/web/titled';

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
        badges={getGate().sampleData && <Badge tone="warn">{t('sample')}</Badge>}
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
