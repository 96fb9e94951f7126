import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { RunLength } from '@/components/runs/run-row';
import { Cost, useDollars } from '@/components/ui/cost';
import { Duration } from '@/components/ui/duration';
import { useNow } from '@/components/ui/use-now';
import { spentBy } from '@/lib/domain/models/cost';
import type { QuotaMeter, TimelineHead } from '@/lib/views/runs/types';
import { Fact } from './part';

const NEARLY_USED = 0.8;

/** It repeats the figures above it. */
function Meter({ share }: { share: number }) {
  const tone = share >= 1 ? 'bg-danger' : share >= NEARLY_USED ? 'bg-warn' : 'bg-accent';
  return (
    <span aria-hidden className="bg-line block h-1 min-w-16 overflow-hidden rounded-full">
      <span className={clsx('block h-full', tone)} style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}

function RunDuration({ run }: { run: TimelineHead['run'] }) {
  const t = useTranslations('timeline.head');
  const now = useNow();
  if (!run.ends_by) return <RunLength run={run} />;
  const start = Date.parse(run.started_at);
  const quotaMs = Date.parse(run.ends_by) - start;
  const end = run.ended_at ? Date.parse(run.ended_at) : (now ?? start);
  return (
    <>
      {t.rich('ofDuration', { used: () => <RunLength run={run} />, quota: () => <Duration ms={quotaMs} /> })}
      <Meter share={(end - start) / quotaMs} />
    </>
  );
}

function RunCost({ run, meter: { used, shared, quota } }: { run: TimelineHead['run']; meter: QuotaMeter }) {
  const t = useTranslations('timeline.head');
  const dollars = useDollars();
  const spent = spentBy(run);
  if (quota === undefined) return <Cost {...spent} />;
  const isUnknown = spent.unpriced_turns && spent.cost === undefined && shared === 0;
  return (
    <>
      {!isUnknown && t('ofCost', { used: dollars(used + shared), quota: dollars(quota) })}
      {shared > 0 && <span className="text-muted block">{t('costShared', { shared: dollars(shared) })}</span>}
      {spent.unpriced_turns && (
        <span className="text-warn block">{t('uncounted', { count: spent.unpriced_turns })}</span>
      )}
      {!isUnknown && <Meter share={(used + shared) / quota} />}
    </>
  );
}

export function QuotaMeters({ head: { run, quotas } }: { head: TimelineHead }) {
  const t = useTranslations('timeline.head');
  const shown = quotas.filter(
    ({ name, used, quota }) =>
      name === 'calls' || (name === 'cost' && run.turns) || used > 0 || quota !== undefined,
  );
  return (
    <>
      <Fact label={t('duration')}>
        <RunDuration run={run} />
      </Fact>
      {shown.map(({ name, used, shared, quota }) => (
        <Fact key={name} label={t(name)}>
          {name === 'cost' ? (
            <RunCost run={run} meter={{ name, used, shared, quota }} />
          ) : quota === undefined ? (
            t('noQuota', { used })
          ) : (
            <>
              {t(shared > 0 ? 'ofShared' : 'ofQuota', { used: used + shared, shared, quota })}
              <Meter share={(used + shared) / quota} />
            </>
          )}
        </Fact>
      ))}
    </>
  );
}
