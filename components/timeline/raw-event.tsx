import { useTranslations } from 'next-intl';
import { CopyButton } from '@/components/ui/copy-button';
import { MarkedText } from '@/components/ui/marked-text';
import type { LoggedEvent } from '@/lib/domain/timeline/types';

export function RawEvent({ event }: { event: LoggedEvent }) {
  const t = useTranslations('timeline');
  const text = JSON.stringify(event, null, 2);
  return (
    <div className="bg-surface rounded-md border">
      <p className="text-muted flex items-center justify-between border-b pr-0.5 pl-3 font-mono text-xs">
        {event.seq} · {event.event_type}
        <CopyButton value={text} what={t('event', { seq: event.seq })} />
      </p>
      <pre className="px-3 py-2 text-xs/5 break-all whitespace-pre-wrap">
        <MarkedText text={text} />
      </pre>
    </div>
  );
}
