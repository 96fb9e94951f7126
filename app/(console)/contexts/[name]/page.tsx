import { getTranslations } from 'next-intl/server';
import { ContextBadges } from '@/components/contexts/context-list';
import { Preview } from '@/components/contexts/preview';
import { RecordingNotice } from '@/components/contexts/record-mode';
import { EntryPage } from '@/components/registry/entry-page';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { findContext } from '@/lib/services/config/list-contexts';
import { previewContext } from '@/lib/services/config/preview-context';
import { load, searchOf, type SearchParams } from '@/lib/web/page';
import { titled } from '@/lib/web/titled';
export const generateMetadata = titled('contexts');

export default async function ContextPage({
  params,
  searchParams,
}: {
  params: Promise<{ name: string }>;
  searchParams: SearchParams;
}) {
  const { name } = await params;
  const t = await getTranslations('contexts');
  const context = await load((gate, person) => findContext(gate, person, name));
  const preview = async () => (
    <Preview preview={await load((gate, person) => previewContext(gate, person, name))} />
  );
  const notices = context && (
    <>
      {context.record_mode_until && <RecordingNotice until={context.record_mode_until} />}
      {context.exemptions.map(({ tool, until, reason }) => (
        <Notice key={tool} tone="warn">
          {t('lent', { tool })} <Time value={until} /> · {reason}
        </Notice>
      ))}
    </>
  );
  return (
    <EntryPage
      kind="context"
      name={name}
      search={await searchOf(searchParams, 'tab', 'cursor')}
      own={{ preview }}
      notices={notices}
      badges={context && <ContextBadges context={context} />}
    />
  );
}
