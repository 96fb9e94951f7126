import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { Part } from '@/components/config/page-head';
import { AgentText } from '@/components/ui/agent-text';
import { Time } from '@/components/ui/time';
import { VERDICTS } from '@/lib/core/wire-suites';
import type { Results } from '@/lib/services/runs/suites/reports';
import { suiteLink } from '@/lib/web/links';
import { ReportCounts } from './verdicts';

const GROUNDS = { passed: 'bg-ok', failed: 'bg-danger', inconclusive: 'bg-warn' };

/** A bar for each report, the newest last, with the share that passed under it. */
export function Trend({ suite, results: { reports, number } }: { suite: string; results: Results }) {
  const t = useTranslations('suites.trend');
  const shown = reports.find((report) => report.number === number);
  return (
    <Part title={t('title')}>
      <div className="flex flex-col gap-3 rounded-lg border p-3">
        <ol className="relative flex w-fit max-w-full flex-row-reverse gap-0.5 overflow-x-auto">
          {reports.map(({ number: own, passed, failed, inconclusive }) => {
            const counts = { passed, failed, inconclusive };
            const total = passed + failed + inconclusive;
            const label = t('report', { number: own, passed, total });
            return (
              <li key={own}>
                <Link
                  href={suiteLink(suite, own)}
                  prefetch={false}
                  scroll={false}
                  aria-current={own === number || undefined}
                  title={label}
                  className={clsx(
                    'hover:bg-canvas flex w-11 flex-col items-center gap-1 rounded py-1.5 -outline-offset-2',
                    own === number && 'bg-sunken font-semibold',
                  )}
                >
                  <span
                    aria-hidden
                    className="flex h-20 w-4 flex-col-reverse gap-px overflow-hidden rounded-sm"
                  >
                    {VERDICTS.map(
                      (verdict) =>
                        counts[verdict] > 0 && (
                          <span
                            key={verdict}
                            className={GROUNDS[verdict]}
                            style={{ flexGrow: counts[verdict] }}
                          />
                        ),
                    )}
                  </span>
                  <span className="text-xs tabular-nums">{Math.floor((100 * passed) / total)}%</span>
                  <span className="sr-only">{label}</span>
                </Link>
              </li>
            );
          })}
        </ol>
        {shown && (
          <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <span className="font-medium">{t('number', { number: shown.number })}</span>
            {shown.label && <AgentText text={shown.label} foldAt={80} />}
            <ReportCounts report={shown} />
            <Time value={shown.sent_at} className="text-muted text-xs" />
          </p>
        )}
      </div>
    </Part>
  );
}
