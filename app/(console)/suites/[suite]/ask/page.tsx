import { MessagesSquare } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import { PageBody, PageHead } from '@/components/config/page-head';
import { AskTurns } from '@/components/runs/suites/ask-turns';
import { EmptyState } from '@/components/ui/empty-state';
import { listSuiteTurns } from '@/lib/services/runs/suites/ask-turns';
import { suiteLink } from '@/lib/web/links';
import { load } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('suites.ask'))('title') };
}

export default async function AskPage({ params }: { params: Promise<{ suite: string }> }) {
  const t = await getTranslations('suites.ask');
  const { suite } = await params;
  const { items } = await load((gate, person) => listSuiteTurns(gate, person, suite));
  return (
    <>
      <PageHead title={t('title')} parent={{ href: suiteLink(suite), label: suite }} />
      {items.length === 0 ? (
        <EmptyState icon={MessagesSquare} title={t('none.title')}>
          {t('none.body')}
        </EmptyState>
      ) : (
        <PageBody>
          <AskTurns suite={suite} turns={items} />
        </PageBody>
      )}
    </>
  );
}
