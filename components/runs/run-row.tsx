import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { RecordModeBadge } from '@/components/config/contexts/record-mode';
import { Badge } from '@/components/ui/badge';
import { useDollars } from '@/components/ui/cost';
import { Duration, Elapsed } from '@/components/ui/duration';
import { AgentLine } from '@/components/ui/marked-text';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import type { RunSummary } from '@/lib/core/wire';
import { runLink } from '@/lib/web/links';
import { RatingBadge } from './rating-badge';

export function RunLength({ run }: { run: { started_at: string; ended_at?: string } }) {
  if (!run.ended_at) return <Elapsed from={run.started_at} />;
  return <Duration ms={Date.parse(run.ended_at) - Date.parse(run.started_at)} />;
}

export function RunRow({ run }: { run: RunSummary }) {
  const t = useTranslations('runs');
  const dollars = useDollars();
  return (
    <li className="border-b">
      <Link
        href={runLink(run.run_id)}
        prefetch={false}
        className="hover:bg-canvas grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 px-4 py-2.5 -outline-offset-2 md:px-6 lg:grid-cols-[6.5rem_minmax(0,1fr)_15rem_4.5rem_7rem]"
      >
        <span className="flex max-lg:order-2 max-lg:self-start">
          <StatusBadge status={run.status} />
        </span>
        <span className="min-w-0 max-lg:order-1">
          <span className="flex min-w-0 items-baseline gap-2">
            <span className="max-w-full shrink-0 truncate font-medium">{run.agent}</span>
            <span className="text-muted truncate text-xs">
              {run.context} · {run.environment}
            </span>
            <RecordModeBadge context={run.context} />
            <RatingBadge rating={run.rating} />
            {run.parent_run_id && <Badge>{t('child')}</Badge>}
          </span>
          <span className="flex min-w-0 gap-1.5">
            <span className="text-muted shrink-0">
              {t(run.goal ? 'goal' : run.implicit ? 'implicit' : 'noGoal')}
            </span>
            {run.goal ? (
              <AgentLine text={run.goal} />
            ) : (
              <span className="text-muted truncate">· {run.run_id}</span>
            )}
          </span>
        </span>
        <span className="text-muted flex items-center gap-2 text-xs tabular-nums max-lg:order-3 lg:justify-end">
          {run.open_steps > 0 && <Badge tone="warn">{t('open', { count: run.open_steps })}</Badge>}
          {run.cost !== undefined && (
            <span>{t(run.unpriced_turns ? 'costAtLeast' : 'cost', { cost: dollars(run.cost) })}</span>
          )}
          {t('steps', { count: run.steps })}
        </span>
        <span className="text-muted text-right text-xs max-lg:hidden">
          <RunLength run={run} />
        </span>
        <Time value={run.started_at} className="text-muted text-right text-xs max-lg:order-4" />
      </Link>
    </li>
  );
}
