import { getTranslations } from 'next-intl/server';
import { AuditHead } from '@/components/audit/audit-head';
import { CallRow } from '@/components/audit/call-row';
import { ExportLinks } from '@/components/audit/export-links';
import { Filters } from '@/components/audit/filters';
import { ListFoot } from '@/components/audit/list-foot';
import { loadSearch } from '@/components/audit/load-search';
import { NoCalls } from '@/components/audit/no-calls';
import { StillIndexing } from '@/components/ui/still-indexing';
import { browseCalls } from '@/lib/services/audit/search-calls';
import { withSearch } from '@/lib/web/links';
import type { SearchParams } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('audit'))('title') };
}

export default async function AuditPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getTranslations('audit');
  const { filter, cursor, choices, found, problem } = await loadSearch(searchParams, browseCalls);
  return (
    <>
      <AuditHead current="calls" />
      <Filters key={withSearch('', filter)} path="/audit" filter={filter} choices={choices} anyTime />
      {found?.incomplete && <StillIndexing />}
      {found?.items.length ? (
        <>
          <ExportLinks filter={filter} />
          <ul aria-label={t('tabs.calls')}>
            {found.items.map((call) => (
              <CallRow key={`${call.run_id} ${call.step_id}`} call={call} byValue={Boolean(filter.q)} />
            ))}
          </ul>
          <ListFoot path="/audit" filter={filter} cursor={cursor} next={found.next_cursor}>
            {found.items.some(({ masked }) => masked) && t('masked')}
          </ListFoot>
        </>
      ) : (
        <NoCalls filtered={Object.keys(filter).length > 0} problem={problem} />
      )}
    </>
  );
}
