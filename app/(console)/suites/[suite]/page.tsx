import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import { PageBody, PageHead, Part } from '@/components/config/page-head';
import { CaseRows } from '@/components/runs/suites/case-rows';
import { RemoveSuite } from '@/components/runs/suites/remove-suite';
import { Trend } from '@/components/runs/suites/trend';
import { Command } from '@/components/runs/timeline/command';
import { buttonStyle } from '@/components/ui/button-style';
import { DownloadLink } from '@/components/ui/download-link';
import { can } from '@/lib/domain/permissions';
import { getSuite } from '@/lib/services/runs/suites/cases';
import { getResults } from '@/lib/services/runs/suites/reports';
import { suiteLink } from '@/lib/web/links';
import { load, requirePerson, searchOf, type SearchParams } from '@/lib/web/page';

interface SuitePageProps {
  params: Promise<{ suite: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: SuitePageProps) {
  return { title: (await params).suite };
}

export default async function SuitePage({ params, searchParams }: SuitePageProps) {
  const t = await getTranslations('suites');
  const { report } = await searchOf(searchParams, 'report');
  const [suite, results] = await load(async (gate, person) => {
    const name = (await params).suite;
    return [await getSuite(gate, person, name), await getResults(gate, person, name, report)] as const;
  });
  const { name, cases } = suite;
  const person = await requirePerson();
  const mayDownload = can(person, 'audit') && cases.length > 0 && cases.every(({ checks }) => checks);
  return (
    <>
      <PageHead title={name} parent={{ href: '/suites', label: t('title') }}>
        {can(person, 'configure') && cases.some(({ checks }) => checks) && (
          <Link href={`${suiteLink(name)}/ask`} prefetch={false} className={buttonStyle({ size: 'sm' })}>
            {t('ask.title')}
          </Link>
        )}
        {mayDownload && (
          <DownloadLink href={`/api/console/suites/${name}/files`} name={`${name}.zip`}>
            {t('download')}
          </DownloadLink>
        )}
        {can(person, 'configure') && <RemoveSuite suite={name} />}
      </PageHead>
      <PageBody>
        {results.reports.length > 0 && <Trend suite={name} results={results} />}
        <Part title={results.number ? t('casesIn', { number: results.number }) : t('cases')}>
          <CaseRows suite={suite} results={results} mayChange={can(person, 'keep_tests')} />
        </Part>
        {cases.length > 0 && (
          <Part title={t('run.title')}>
            <p className="text-muted">{t('run.body')}</p>
            <Command text={`trisluice eval ${name} --send -- node agent.js`} what={t('run.title')} />
          </Part>
        )}
      </PageBody>
    </>
  );
}
