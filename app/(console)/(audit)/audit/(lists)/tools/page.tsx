import { getTranslations } from 'next-intl/server';
import { AuditHead } from '@/components/audit/audit-head';
import { Filters } from '@/components/audit/filters';
import { ListFoot } from '@/components/audit/list-foot';
import { loadSearch } from '@/components/audit/load-search';
import { NoCalls } from '@/components/audit/no-calls';
import { StillIndexing } from '@/components/ui/still-indexing';
import { ToolTable } from '@/components/audit/tool-table';
import { listToolUse } from '@/lib/services/audit/list-tool-use';
import { withSearch } from '@/lib/web/links';
import type { SearchParams } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('audit.tools'))('title') };
}

export default async function ToolUsePage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getTranslations('audit.tools');
  const { filter, cursor, choices, found, problem } = await loadSearch(searchParams, listToolUse);
  const counted = filter.from || filter.to ? filter : { within: '24h', ...filter };
  return (
    <>
      <AuditHead current="calls" />
      <Filters key={withSearch('', filter)} path="/audit/tools" filter={filter} choices={choices} />
      {found?.incomplete && <StillIndexing />}
      {found?.items.length ? (
        <>
          <ToolTable uses={found.items} filter={counted} />
          <ListFoot path="/audit/tools" filter={filter} cursor={cursor} next={found.next_cursor}>
            {t('note')}
          </ListFoot>
        </>
      ) : (
        <NoCalls filtered problem={problem} />
      )}
    </>
  );
}
