import { getTranslations } from 'next-intl/server';
import { ROWS_A_PAGE } from '@/components/audit/address';
import { AdminRow } from '@/components/audit/admin-row';
import { AuditHead } from '@/components/audit/audit-head';
import { ListFoot } from '@/components/audit/list-foot';
import { listAdministration } from '@/lib/services/audit/list-administration';
import { adminLines } from '@/lib/views/audit/admin-lines';
import { pickSearch } from '@/lib/web/links';
import { load, type SearchParams } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('audit.tabs'))('administration') };
}

export default async function AdministrationPage({ searchParams }: { searchParams: SearchParams }) {
  const [t, search] = [await getTranslations('audit.tabs'), await searchParams];
  const { cursor, all_notices } = pickSearch(['cursor', 'all_notices'], (name) => search[name]);
  const page = await load((gate, person) =>
    listAdministration(gate, person, { cursor, all_notices, limit: ROWS_A_PAGE }),
  );
  return (
    <>
      <AuditHead current="administration" />
      <ul aria-label={t('administration')}>
        {adminLines(page.items).map((line) => (
          <AdminRow key={line[0].seq} line={line} />
        ))}
      </ul>
      <ListFoot
        path="/audit/administration"
        filter={{ all_notices }}
        cursor={cursor}
        next={page.next_cursor}
      />
    </>
  );
}
