import { getTranslations } from 'next-intl/server';
import { PageBody, PageHead } from '@/components/config/page-head';
import { SetStop } from '@/components/operations/stops/set-stop';
import { StopList } from '@/components/operations/stops/stop-list';
import { can } from '@/lib/domain/permissions';
import { getSwitches } from '@/lib/services/operations/list-stops';
import { load, requirePerson } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('stops'))('title') };
}

export default async function StopsPage() {
  const t = await getTranslations('stops');
  const switches = await load(getSwitches);
  const person = await requirePerson();
  return (
    <>
      <PageHead title={t('title')}>
        <SetStop mayStop={can(person, 'stop')} />
      </PageHead>
      <PageBody>
        <p className="text-muted">{t('intro')}</p>
        <StopList initial={switches} mayLift={can(person, 'configure')} />
      </PageBody>
    </>
  );
}
