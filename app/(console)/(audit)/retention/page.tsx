import { getTranslations } from 'next-intl/server';
import { Forecasts } from '@/components/audit/retention/forecasts';
import { HoldList, PlaceHold } from '@/components/audit/retention/legal-holds';
import { PeriodsForm } from '@/components/audit/retention/periods-form';
import { PageBody, PageHead, Part } from '@/components/config/page-head';
import { Pager } from '@/components/config/pager';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { can } from '@/lib/domain/permissions';
import { getRetention } from '@/lib/services/audit/retention/get-retention';
import { listLegalHolds } from '@/lib/services/audit/retention/legal-holds';
import { load, searchOf, type SearchParams, titled } from '@/lib/web/page';

export const generateMetadata = titled('retention');

export default async function RetentionPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getTranslations('retention');
  const search = await searchOf(searchParams, 'cursor');
  const { standing, holds, mayConfigure } = await load(async (gate, person) => ({
    standing: await getRetention(gate, person),
    holds: await listLegalHolds(gate, person, search),
    mayConfigure: can(person, 'configure'),
  }));
  const { version, retention, due, next_sweep_at, problem } = standing;
  return (
    <>
      <PageHead title={t('title')} />
      <PageBody>
        <Part title={t('periods.title')}>
          <p className="text-muted">{t(due.length > 0 ? 'periods.lead' : 'periods.none')}</p>
          <PeriodsForm key={version} {...{ version, retention, mayConfigure }} />
        </Part>
        {due.length > 0 && (
          <Part title={t('due.title')}>
            {problem && <Notice tone="danger">{t('due.problem', { problem })}</Notice>}
            <Forecasts forecasts={due} />
            {next_sweep_at && (
              <p className="text-muted">
                {t('due.next')} <Time value={next_sweep_at} />
              </p>
            )}
          </Part>
        )}
        <Part title={t('holds.title')}>
          <p className="text-muted">{t('holds.lead')}</p>
          <HoldList holds={holds.items} mayLift={mayConfigure} />
          <Pager path="/retention" search={search} next={holds.next_cursor} />
          <div>
            <PlaceHold mayPlace={mayConfigure} />
          </div>
        </Part>
      </PageBody>
    </>
  );
}
