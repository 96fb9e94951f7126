import { useTranslations } from 'next-intl';
import { TimeChart, type Series } from '@/components/ui/charts/time-chart';
import type { Dashboard } from '@/lib/services/watch/get-dashboard';

/** Each chart's series, and what their values are multiplied by. */
const CHARTS = {
  pending: [['pending_median', 'pending_p95', 'sla_mean'], 1 / 60],
  rates: [['rejection_rate', 'block_rate'], 100],
  volume: [['calls', 'closed'], 1],
  replays: [['replay_rate'], 100],
  trouble: [['edited', 'expired', 'recoveries'], 1],
  tokens: [['tokens'], 1],
  cost: [['cost'], 1],
} as const;

export function Trends({ series, timeZone }: { series: Dashboard['series']; timeZone: string }) {
  const t = useTranslations('dashboard');
  const idle = series.every(({ calls }) => calls === 0);
  return (
    <div className="grid gap-3 lg:grid-cols-2 xl:grid-cols-3">
      {(Object.keys(CHARTS) as (keyof typeof CHARTS)[]).map((chart) => {
        const [names, scale] = CHARTS[chart];
        const pointsOf = (name: (typeof names)[number]) =>
          series.map(({ from, [name]: value }): Series['points'][number] => [
            Date.parse(from),
            value === null || (idle && value === 0) ? null : value * scale,
          ]);
        return (
          <TimeChart
            key={chart}
            title={t(`charts.${chart}`)}
            timeZone={timeZone}
            series={names.map((name) => ({ name: t(`series.${name}`), points: pointsOf(name) }))}
          />
        );
      })}
    </div>
  );
}
