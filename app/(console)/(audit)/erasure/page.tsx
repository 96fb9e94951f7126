import { getTranslations } from 'next-intl/server';
import { ErasurePanel } from '@/components/audit/erasure/erasure-panel';
import { PageBody, PageHead } from '@/components/config/page-head';
import { authorise } from '@/lib/domain/permissions';
import { load, titled } from '@/lib/web/page';

export const generateMetadata = titled('erasure');

export default async function ErasurePage() {
  const t = await getTranslations('erasure');
  await load(async (_, person) => authorise(person, 'configure'));
  return (
    <>
      <PageHead title={t('title')} />
      <PageBody>
        <p className="text-muted">{t('lead')}</p>
        <ErasurePanel />
      </PageBody>
    </>
  );
}
