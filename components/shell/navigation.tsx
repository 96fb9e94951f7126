'use client';

import { useQuery } from '@tanstack/react-query';
import { Menu } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { getJson, PENDING_COUNT_KEY, POLL_MS } from '@/lib/web/client';
import { ENTRIES, type Section } from '@/lib/web/navigation';
import { EntryLink } from './entry-link';

interface NavigationProps {
  sections: Section[];
  pending: number;
}

function Entries({ sections, pending, onChoose }: NavigationProps & { onChoose?(): void }) {
  return ENTRIES.map((entry) => (
    <EntryLink key={entry} {...{ entry, sections, pending }} onClick={onChoose} />
  ));
}

/** The inbox stays one tap away, and the rest opens under the thumb. */
function PhoneMenu({ sections, pending }: NavigationProps) {
  const t = useTranslations('shell');
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button variant="ghost">
      <Menu aria-hidden />
      <span className="sr-only">{t('menu')}</span>
    </Button>
  );
  return (
    <div className="flex items-center justify-between md:hidden">
      <EntryLink entry="inbox" sections={sections} pending={pending} />
      <Dialog open={open} onOpenChange={setOpen} title={t('navigation')} trigger={trigger}>
        <div className="flex flex-col gap-0.5">
          <Entries sections={sections} pending={pending} onChoose={() => setOpen(false)} />
        </div>
      </Dialog>
    </div>
  );
}

/** Its poll is on every page, so it also finds a session that was revoked and a server that has gone. */
export function Navigation({ sections, pending }: NavigationProps) {
  const t = useTranslations('shell');
  const { data: count, isError } = useQuery({
    queryKey: PENDING_COUNT_KEY,
    queryFn: ({ signal }) => getJson<number>('pending-count', {}, signal),
    initialData: pending,
    refetchInterval: POLL_MS,
    enabled: sections.length > 0,
  });
  return (
    <nav aria-label={t('navigation')} className="min-h-0 min-w-0 flex-1 md:overflow-y-auto">
      <div className="flex flex-col gap-0.5 max-md:hidden">
        <Entries sections={sections} pending={count} />
      </div>
      <PhoneMenu sections={sections} pending={count} />
      {isError && (
        <Notice
          tone="warn"
          role="status"
          className="pointer-events-none fixed inset-x-3 top-14 z-30 border shadow-md md:top-3 md:left-auto"
        >
          {t('offline')}
        </Notice>
      )}
    </nav>
  );
}
