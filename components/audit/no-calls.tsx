import { ScrollText, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { IssueLines } from '@/components/ui/server-words';
import type { FieldIssue } from '@/lib/core/errors';

export function NoCalls({ filtered, problem }: { filtered: boolean; problem?: FieldIssue[] }) {
  const t = useTranslations('audit.calls');
  if (problem) {
    return (
      <Notice tone="danger" role="alert" className="m-4 md:mx-6">
        {t('refused')} <IssueLines issues={problem} />
      </Notice>
    );
  }
  const state = filtered ? 'noMatch' : 'empty';
  return (
    <EmptyState icon={filtered ? SearchX : ScrollText} title={t(`${state}.title`)}>
      {t(`${state}.body`)}
    </EmptyState>
  );
}
