'use client';

import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import {
  Boxes,
  FileSearch,
  Gauge,
  GitPullRequest,
  Inbox,
  KeyRound,
  ListTree,
  type LucideIcon,
  MessageCircleQuestion,
  OctagonX,
  ScanSearch,
  Server,
  ShieldCheck,
  Users,
  Wrench,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { Notice } from '@/components/ui/notice';
import { getJson, PENDING_COUNT_KEY, POLL_MS } from '@/lib/web/client';
import type { Section } from '@/lib/web/navigation';

const ICONS: Record<Section['name'], LucideIcon> = {
  inbox: Inbox,
  runs: ListTree,
  questions: MessageCircleQuestion,
  spot_checks: ScanSearch,
  audit: FileSearch,
  proof: ShieldCheck,
  tools: Wrench,
  contexts: Boxes,
  servers: Server,
  credentials: KeyRound,
  changes: GitPullRequest,
  autonomy: Gauge,
  stops: OctagonX,
  people: Users,
};

/** Its poll is on every page, so it also finds a session that was revoked and a server that has gone. */
export function Navigation({ sections, pending }: { sections: Section[]; pending: number }) {
  const t = useTranslations('shell');
  const pathname = usePathname();
  const { data: count, isError } = useQuery({
    queryKey: PENDING_COUNT_KEY,
    queryFn: ({ signal }) => getJson<number>('pending-count', {}, signal),
    initialData: pending,
    refetchInterval: POLL_MS,
    enabled: sections.length > 0,
  });
  return (
    <nav aria-label={t('navigation')} className="flex min-w-0 flex-1 gap-0.5 overflow-x-auto md:flex-col">
      {sections.map(({ name, paths }) => {
        const Icon = ICONS[name];
        const current = paths.some((path) => pathname.startsWith(path));
        return (
          <Link
            key={name}
            href={paths[0]}
            aria-current={current ? 'page' : undefined}
            className={clsx(
              'relative flex h-9 shrink-0 items-center gap-2 rounded-md px-2.5 font-medium -outline-offset-2 md:h-8',
              current ? 'bg-line/70' : 'text-muted hover:bg-sunken hover:text-ink',
            )}
          >
            <Icon aria-hidden className="size-4" />
            {t(`sections.${name}`)}
            {name === 'inbox' && count > 0 && (
              <span className="bg-accent text-on-solid ml-auto min-w-5 rounded-full px-1.5 text-center text-xs/4.5 tabular-nums">
                <span aria-hidden>{count}</span>
                <span className="sr-only">{t('pending', { count })}</span>
              </span>
            )}
          </Link>
        );
      })}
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
