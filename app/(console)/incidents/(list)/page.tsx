import { Siren } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import { IncidentFigureList } from '@/components/incidents/figures';
import { IncidentRow } from '@/components/incidents/incident-row';
import { PageBody, PageHead } from '@/components/registry/page-head';
import { Pager } from '@/components/registry/pager';
import { EmptyState } from '@/components/ui/empty-state';
import { Live } from '@/components/ui/live';
import { Rows } from '@/components/ui/rows';
import { getIncidentFigures } from '@/lib/services/incidents/figures';
import { listIncidents } from '@/lib/services/incidents/list';
import { load, searchOf, type SearchParams } from '@/lib/web/page';
import { titled } from '@/lib/web/titled';

export const generateMetadata = titled('incidents');

export default async function IncidentsPage({ searchParams }: { searchParams: SearchParams }) {
  const search = await searchOf(searchParams, 'cursor');
  const t = await getTranslations('incidents');
  const [page, figures] = await load((gate, person) =>
    Promise.all([listIncidents(gate, person, search), getIncidentFigures(gate, person)]),
  );
  return (
    <>
      <PageHead title={t('title')} />
      {!search.cursor && <Live seconds={10} />}
      {figures.incidents === 0 ? (
        <EmptyState icon={Siren} title={t('none')}>
          {t('empty')}
        </EmptyState>
      ) : (
        <PageBody>
          <p className="text-muted">{t('over', { count: figures.incidents })}</p>
          <IncidentFigureList figures={figures} />
          <Rows label={t('title')}>
            {page.items.map((item) => (
              <IncidentRow key={item.run_id} item={item} />
            ))}
          </Rows>
          <Pager path="/incidents" search={search} next={page.next_cursor} />
        </PageBody>
      )}
    </>
  );
}
