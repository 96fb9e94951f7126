import { getTranslations } from 'next-intl/server';
import { PageBody, PageHead, Part } from '@/components/config/page-head';
import { ComparisonView } from '@/components/runs/compare/comparison-view';
import { Faults } from '@/components/runs/suites/faults';
import { VerdictBadge } from '@/components/runs/suites/verdicts';
import { Notice } from '@/components/ui/notice';
import { getAttempt } from '@/lib/services/runs/suites/reports';
import { inOutline } from '@/lib/views/runs/comparison';
import { suiteLink } from '@/lib/web/links';
import { load, searchOf, type SearchParams } from '@/lib/web/page';

interface AttemptPageProps {
  params: Promise<{ suite: string; report: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: AttemptPageProps) {
  return { title: (await params).suite };
}

export default async function AttemptPage({ params, searchParams }: AttemptPageProps) {
  const t = await getTranslations('suites');
  const { suite, report } = await params;
  const { case: name = '' } = await searchOf(searchParams, 'case');
  const { result, faults, comparison } = await load((gate, person) =>
    getAttempt(gate, person, suite, report, name),
  );
  return (
    <>
      <PageHead
        title={result.name}
        parent={{ href: suiteLink(suite, Number(report)), label: suite }}
        badges={<VerdictBadge verdict={result.verdict} />}
      />
      <PageBody wide>
        {faults && (
          <Part title={t('found')}>
            <Faults faults={faults} runId={result.run_id} />
          </Part>
        )}
        {comparison ? <ComparisonView comparison={inOutline(comparison)} /> : <Notice>{t('notKept')}</Notice>}
      </PageBody>
    </>
  );
}
