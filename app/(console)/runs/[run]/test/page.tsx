import { getTranslations } from 'next-intl/server';
import { PageBody, PageHead } from '@/components/config/page-head';
import { CaseForm } from '@/components/runs/suites/case-form';
import { Notice } from '@/components/ui/notice';
import { draftCase } from '@/lib/services/runs/suites/cases';
import { idIn, runLink, suiteLink } from '@/lib/web/links';
import { load, searchOf, type SearchParams } from '@/lib/web/page';

interface TestPageProps {
  params: Promise<{ run: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata() {
  return { title: (await getTranslations('suites'))('save') };
}

export default async function TestPage({ params, searchParams }: TestPageProps) {
  const t = await getTranslations('suites');
  const runId = idIn((await params).run);
  const { suite, name } = await searchOf(searchParams, 'suite', 'name');
  const asked = suite && name ? { suite, name } : undefined;
  const draft = await load((gate, person) => draftCase(gate, person, runId, asked));
  const saved = draft.checks && asked;
  return (
    <>
      <PageHead
        title={saved?.name ?? t('save')}
        parent={
          saved
            ? { href: suiteLink(saved.suite), label: saved.suite }
            : { href: runLink(runId), label: t('form.run') }
        }
      />
      <PageBody>
        {draft.obstacle === 'erased' ? (
          <Notice tone="warn">{t('form.erased')}</Notice>
        ) : (
          <CaseForm draft={draft} saved={saved} />
        )}
      </PageBody>
    </>
  );
}
