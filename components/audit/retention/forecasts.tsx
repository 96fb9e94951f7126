import { useTranslations } from 'next-intl';
import { Time } from '@/components/ui/time';
import type { Keep } from '@/lib/log/removal/old-runs';
import type { Forecast } from '@/lib/runtime/erasure/forecast';

export function Forecasts({ forecasts }: { forecasts: Forecast[] }) {
  const t = useTranslations('retention.forecast');
  return (
    <ul className="flex list-disc flex-col gap-1.5 pl-5">
      {forecasts.map(({ what, before, runs, kept, at_most }) => (
        <li key={what}>
          {t.rich(what, {
            runs,
            most: String(at_most),
            b: (text) => <b className="font-medium">{text}</b>,
            time: () => <Time value={before} />,
          })}
          {Object.entries(kept).map(([keep, count]) => (
            <p key={keep} className="text-muted">
              {t('kept', { count, reason: t(`keeps.${keep as Keep}`) })}
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
