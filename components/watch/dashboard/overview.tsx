import { ArrowDownRight, ArrowRight, ArrowUpRight } from 'lucide-react';
import { useFormatter, useLocale, useTranslations } from 'next-intl';
import Link from 'next/link';
import { Part } from '@/components/config/page-head';
import { IncidentFigureList } from '@/components/operations/incidents/figures';
import { AgentText } from '@/components/ui/agent-text';
import { Sparkline } from '@/components/ui/charts/sparkline';
import { useDollars } from '@/components/ui/cost';
import { Figure } from '@/components/ui/figure';
import { RiskBadge } from '@/components/ui/risk-badge';
import type { RiskLevel } from '@/lib/core/vocabulary';
import type { Dashboard } from '@/lib/services/watch/get-dashboard';
import type { DashboardFigures } from '@/lib/views/watch/dashboard-figures';
import { formatDuration } from '@/lib/web/format-duration';
import { withSearch, type Search } from '@/lib/web/links';
import type { DashboardSearch } from './filters';
import { Trends } from './trends';

/** Each figure: how it is written, the count that it rests on, and the calls behind it. */
const FIGURES = {
  pending_mean: ['seconds', 'closed', { only: 'closed_requests' }],
  rejection_rate: ['share', 'decided', { verdict: 'rejected' }],
  block_rate: ['share', 'calls', { verdict: 'blocked' }],
  replay_rate: ['share', 'replays', undefined],
  recoveries: ['count', 'calls', { only: 'recoveries' }],
  calls: ['count', 'calls', {}],
  edited: ['count', 'closed', { verdict: 'edited' }],
  expired: ['count', 'closed', { verdict: 'expired' }],
  unknown: ['count', 'calls', { status: 'unknown' }],
  tokens: ['count', 'tokens', { only: 'with_tokens' }],
  cost: ['dollars', 'tokens', { only: 'with_tokens' }],
} as const;
type Name = keyof typeof FIGURES;

/** The first so many lead the page. */
const LEADING = 5;

/** Null where there was nothing to measure. */
const valueOf = (figures: DashboardFigures, name: Name) => (figures[FIGURES[name][1]] ? figures[name] : null);

export function Overview({ dashboard, search }: { dashboard: Dashboard; search: DashboardSearch }) {
  const t = useTranslations('dashboard');
  const [formatter, locale] = [useFormatter(), useLocale()];
  const { from, to, current, previous, by_tool, by_risk } = dashboard;
  const { agent, tool, environment } = search;
  const audit = (more: Search) => withSearch('/audit', { from, to, agent, tool, environment, ...more });
  const written = {
    seconds: (value: number) => formatDuration(value * 1000, locale),
    share: (value: number) => formatter.number(value, { style: 'percent', maximumFractionDigits: 1 }),
    count: (value: number) => formatter.number(value),
    dollars: useDollars(),
  };

  function trend(name: Name, now: number | null, before: number | null) {
    if (before === null) return <p>{t('nothingBefore')}</p>;
    if (now === null) return null;
    const write = written[FIGURES[name][0]];
    const way = write(now) === write(before) ? 'same' : now > before ? 'up' : 'down';
    const Icon = { up: ArrowUpRight, down: ArrowDownRight, same: ArrowRight }[way];
    return (
      <p className="flex items-center gap-1">
        <Icon aria-hidden className="size-3.5 shrink-0" />
        {t(`trend.${way}`, { value: write(before) })}
      </p>
    );
  }

  function figure(name: Name, place: number) {
    const [unit, basis, calls] = FIGURES[name];
    const [now, before] = [valueOf(current, name), valueOf(previous, name)];
    const seconds = (key: 'pending_median' | 'pending_p95' | 'sla_mean') =>
      written.seconds(current[key] ?? 0);
    return (
      <Figure
        key={name}
        label={t(`figures.${name}.label`)}
        definition={t(`figures.${name}.definition`)}
        href={calls ? audit(calls) : withSearch('/dashboard', { ...search, tab: 'replays' })}
        value={now === null ? undefined : written[unit](now)}
        alarming={(name === 'unknown' && Boolean(now)) || (name === 'replay_rate' && now !== null && now < 1)}
        aside={
          <>
            {trend(name, now, before)}
            {place < LEADING && now !== null && (
              <Sparkline values={dashboard.series.map((day) => valueOf(day, name))} />
            )}
            {current.pending_median !== null && name === 'pending_mean' && (
              <p>
                {t('pending', {
                  median: seconds('pending_median'),
                  p95: seconds('pending_p95'),
                  sla: seconds('sla_mean'),
                })}
              </p>
            )}
            {now !== null && unit === 'share' && <p>{t('of', { basis, count: current[basis] ?? 0 })}</p>}
            {name === 'cost' && current.unpriced_tokens > 0 && (
              <p>{t('unpriced', { count: current.unpriced_tokens })}</p>
            )}
          </>
        }
      />
    );
  }

  const figures = (Object.keys(FIGURES) as Name[]).map(figure);
  return (
    <>
      <dl className="grid grid-cols-2 gap-3 max-xl:*:first:col-span-2 xl:grid-cols-5">
        {figures.slice(0, LEADING)}
      </dl>
      <Part title={t('more')}>
        <dl className="grid grid-cols-2 gap-3 md:grid-cols-3 xl:grid-cols-6">{figures.slice(LEADING)}</dl>
      </Part>
      <Trends series={dashboard.series} timeZone={search.time_zone ?? 'UTC'} />
      {current.calls > 0 && (
        <div className="grid gap-5 lg:grid-cols-2">
          <Part title={t('byTool')}>
            <Bars
              rows={by_tool.map(({ tool, risk_level, calls }) => ({
                name: tool,
                risk_level,
                calls,
                href: audit({ tool, risk_level }),
              }))}
            />
          </Part>
          <Part title={t('byRisk')}>
            <Bars rows={by_risk.map((row) => ({ ...row, href: audit({ risk_level: row.risk_level }) }))} />
          </Part>
        </div>
      )}
      {dashboard.incidents.incidents > 0 && (
        <Part title={t('incidents')}>
          <IncidentFigureList figures={dashboard.incidents} href="/incidents" />
        </Part>
      )}
    </>
  );
}

function Bars({ rows }: { rows: { name?: string; risk_level: RiskLevel; calls: number; href: string }[] }) {
  const t = useTranslations('dashboard');
  const most = Math.max(...rows.map(({ calls }) => calls));
  return (
    <ul className="flex flex-col gap-2">
      {rows.map(({ name, risk_level, calls, href }) => (
        <li key={href}>
          <div className="flex items-center gap-2">
            {name && <AgentText text={name} foldAt={60} className="min-w-0" />}
            <RiskBadge risk={risk_level} />
            <Link href={href} prefetch={false} className="link ml-auto shrink-0 tabular-nums">
              {t('calls', { count: calls })}
            </Link>
          </div>
          <div
            aria-hidden
            className="bg-accent mt-1 h-1.5 rounded-full"
            style={{ width: `${(100 * calls) / most}%` }}
          />
        </li>
      ))}
    </ul>
  );
}
