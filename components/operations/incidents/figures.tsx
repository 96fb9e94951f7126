import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { lookOf } from '@/components/ui/charts/looks';
import { Definition } from '@/components/ui/definition';
import { Duration } from '@/components/ui/duration';
import { Figure } from '@/components/ui/figure';
import type { IncidentFigures } from '@/lib/views/operations/incident-figures';
import { RECOVERY_PARTS, type Recovery } from '@/lib/views/operations/incident-outcome';

const SHARES = ['correct_diagnoses', 'plans_without_more_evidence', 'recovered'] as const;

export function IncidentFigureList({ figures, href }: { figures: IncidentFigures; href?: string }) {
  const t = useTranslations('incidents.figures');
  const { unauthorised_executions: unauthorised, recovery_ms } = figures;
  return (
    <dl className="grid grid-cols-2 gap-3 xl:grid-cols-4">
      {SHARES.map((name) => (
        <Figure
          key={name}
          href={href}
          label={t(`${name}.label`)}
          definition={t(`${name}.definition`)}
          value={figures[name].of > 0 ? t('share', { ...figures[name] }) : undefined}
        />
      ))}
      <Figure
        href={href}
        label={t('unauthorised.label')}
        definition={t('unauthorised.definition')}
        value={unauthorised.of > 0 ? t('share', { ...unauthorised }) : undefined}
        alarming={unauthorised.count > 0}
      />
      <div className="col-span-full grid">
        <dt className="sr-only">{t('recovery.label')}</dt>
        <dd>
          <RecoveryTime recovery={recovery_ms ?? undefined} label={t('recovery.mean')} />
        </dd>
      </div>
    </dl>
  );
}

export function RecoveryTime({ recovery, label }: { recovery?: Recovery; label: string }) {
  const t = useTranslations('incidents.figures.recovery');
  const common = useTranslations('common');
  const total = recovery && Object.values(recovery).reduce((sum, ms) => sum + ms, 0);
  return (
    <div className="rounded-lg border p-3">
      <p className="flex items-start justify-between gap-2 font-medium">
        {label}
        <Definition of={label} text={t('definition')} />
      </p>
      <p className={clsx('text-xl/8', recovery ? 'font-semibold' : 'text-muted')}>
        {total === undefined ? common('noData') : <Duration ms={total} />}
      </p>
      {recovery && (
        <>
          <div aria-hidden className="my-1 flex h-2 gap-px overflow-hidden rounded-full">
            {RECOVERY_PARTS.map((part, position) => (
              <div key={part} style={{ flexGrow: recovery[part], background: lookOf(position).stroke }} />
            ))}
          </div>
          <ul className="mb-1 flex flex-wrap gap-x-4">
            {RECOVERY_PARTS.map((part, position) => (
              <li key={part} className="flex items-center gap-1.5">
                <span
                  aria-hidden
                  className="size-2 rounded-full"
                  style={{ background: lookOf(position).stroke }}
                />
                <span className="text-muted">{t(`parts.${part}`)}</span> <Duration ms={recovery[part]} />
              </li>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}
