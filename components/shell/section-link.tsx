import clsx from 'clsx';
import {
  Activity,
  Plug,
  BellRing,
  ChartLine,
  Send,
  ListChecks,
  Siren,
  Boxes,
  FileSearch,
  Gauge,
  GitPullRequest,
  Inbox,
  KeyRound,
  ListTree,
  MessageCircleQuestion,
  OctagonX,
  ScanSearch,
  Server,
  ShieldCheck,
  Users,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { Section } from '@/lib/web/navigation';

const ICONS: Record<Section['name'], LucideIcon> = {
  inbox: Inbox,
  runs: ListTree,
  connect: Plug,
  dashboard: ChartLine,
  alerts: BellRing,
  notifications: Send,
  readiness: ListChecks,
  operations: Activity,
  incidents: Siren,
  questions: MessageCircleQuestion,
  spot_checks: ScanSearch,
  audit: FileSearch,
  proof: ShieldCheck,
  tools: Wrench,
  contexts: Boxes,
  servers: Server,
  credentials: KeyRound,
  people: Users,
  changes: GitPullRequest,
  autonomy: Gauge,
  stops: OctagonX,
};

interface SectionLinkProps {
  section: Section;
  pending: number;
  onClick?(): void;
}

export function SectionLink({ section: { name, paths }, pending, onClick }: SectionLinkProps) {
  const t = useTranslations('shell');
  const pathname = usePathname();
  const current = paths.some((path) => pathname.startsWith(path));
  const Icon = ICONS[name];
  return (
    <Link
      href={paths[0]}
      prefetch={false}
      onClick={onClick}
      aria-current={current ? 'page' : undefined}
      className={clsx(
        'relative flex h-10 shrink-0 items-center gap-2 rounded-md px-2.5 font-medium -outline-offset-2 md:h-7',
        current ? 'bg-line/70' : 'text-muted hover:bg-sunken hover:text-ink',
      )}
    >
      <Icon aria-hidden className="size-4 shrink-0" />
      {t(`sections.${name}`)}
      {name === 'inbox' && pending > 0 && (
        <span className="bg-accent text-on-solid ml-auto min-w-5 rounded-full px-1.5 text-center text-xs/4.5 tabular-nums">
          <span aria-hidden>{pending}</span>
          <span className="sr-only">{t('pending', { count: pending })}</span>
        </span>
      )}
    </Link>
  );
}
