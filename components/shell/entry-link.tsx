import clsx from 'clsx';
import {
  Activity,
  ChartLine,
  FileSearch,
  Inbox,
  ListTree,
  type LucideIcon,
  Settings,
  Wrench,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { type Entry, type Section, sectionAt } from '@/lib/web/navigation';

export const ENTRY_ICONS: Record<Entry, LucideIcon> = {
  inbox: Inbox,
  runs: ListTree,
  operations: Activity,
  dashboard: ChartLine,
  audit: FileSearch,
  tools: Wrench,
  settings: Settings,
};

export const SIDEBAR_LINE =
  'relative flex h-10 shrink-0 items-center gap-2 rounded-md px-2.5 font-medium -outline-offset-2 md:h-8';

interface EntryLinkProps {
  entry: Entry;
  /** All that this person may open. */
  sections: Section[];
  pending: number;
  onClick?(): void;
}

/** It leads to the first of the entry's sections that this person may open, and is left out if there is none. */
export function EntryLink({ entry, sections, pending, onClick }: EntryLinkProps) {
  const t = useTranslations('shell');
  const current = sectionAt(sections, usePathname())?.entry === entry;
  const first = sections.find((section) => section.entry === entry);
  const Icon = ENTRY_ICONS[entry];
  if (!first) return null;
  return (
    <Link
      href={first.paths[0]}
      prefetch={false}
      onClick={onClick}
      aria-current={current || undefined}
      className={clsx(SIDEBAR_LINE, current ? 'bg-line/70' : 'text-muted hover:bg-sunken hover:text-ink')}
    >
      <Icon aria-hidden className="size-4 shrink-0" />
      {t(`entries.${entry}`)}
      {entry === 'inbox' && pending > 0 && (
        <span className="bg-accent text-on-solid ml-auto min-w-5 rounded-full px-1.5 text-center text-xs/4.5 tabular-nums">
          <span aria-hidden>{pending}</span>
          <span className="sr-only">{t('pending', { count: pending })}</span>
        </span>
      )}
    </Link>
  );
}
