import { FlaskConical } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import { PageBody, PageHead } from '@/components/config/page-head';
import { ReportCounts } from '@/components/runs/suites/verdicts';
import { buttonStyle } from '@/components/ui/button-style';
import { EmptyState } from '@/components/ui/empty-state';
import { Rows, RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import { listSuites } from '@/lib/services/runs/suites/reports';
import { suiteLink } from '@/lib/web/links';
import { load } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('suites'))('title') };
}

export default async function SuitesPage() {
  const t = await getTranslations('suites');
  const { items } = await load(listSuites);
  return (
    <>
      <PageHead title={t('title')} />
      {items.length === 0 ? (
        <EmptyState
          icon={FlaskConical}
          title={t('empty.title')}
          action={
            <Link href="/runs" className={buttonStyle()}>
              {t('empty.action')}
            </Link>
          }
        >
          {t('empty.body')}
        </EmptyState>
      ) : (
        <PageBody>
          <Rows label={t('title')}>
            {items.map(({ name, cases, latest }) => (
              <li key={name}>
                <RowTitle title={name} href={suiteLink(name)}>
                  {t('saved', { count: cases })}
                </RowTitle>
                {latest ? (
                  <>
                    <ReportCounts report={latest} />
                    <Time value={latest.sent_at} className="text-muted text-xs" />
                  </>
                ) : (
                  <span className="text-muted">{t('notRun')}</span>
                )}
              </li>
            ))}
          </Rows>
        </PageBody>
      )}
    </>
  );
}
