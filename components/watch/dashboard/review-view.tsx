import { useLocale, useTranslations } from 'next-intl';
import { RuleOffer } from '@/components/config/changes/rule-offer';
import { Part } from '@/components/config/page-head';
import { Badge } from '@/components/ui/badge';
import { Rows, RowTitle } from '@/components/ui/rows';
import type { ReviewQuality } from '@/lib/services/watch/review-quality';
import { CANDIDATE, HASTE } from '@/lib/views/watch/dashboard-figures';
import { formatDuration } from '@/lib/web/format-duration';
import { withSearch } from '@/lib/web/links';

export function ReviewQualityView({
  quality,
  mayConfigure,
}: {
  quality: ReviewQuality;
  mayConfigure: boolean;
}) {
  const t = useTranslations('dashboard.review');
  const common = useTranslations('common');
  const kinds = useTranslations('card.flagKinds');
  const locale = useLocale();
  return (
    <>
      <Part title={t('people')}>
        <p className="text-muted">{t('peopleHow', HASTE)}</p>
        {quality.reviewers.length === 0 ? (
          common('noData')
        ) : (
          <Rows label={t('people')}>
            {quality.reviewers.map(({ email, hasty, median_seconds, ...counts }) => (
              <li key={email}>
                <RowTitle title={email} href={withSearch('/audit', { person: email })}>
                  {t('person', { ...counts, median: formatDuration(median_seconds * 1000, locale) })}
                </RowTitle>
                {hasty && <Badge tone="warn">{t('hasty')}</Badge>}
              </li>
            ))}
          </Rows>
        )}
      </Part>
      {quality.flags.length > 0 && (
        <Part title={t('flags')}>
          <p className="text-muted">{t('flagsHow')}</p>
          <Rows label={t('flags')}>
            {quality.flags.map(({ kind, ...counts }) => (
              <li key={kind}>
                <RowTitle title={kinds(kind)}>{t('flag', counts)}</RowTitle>
                <code className="text-muted text-xs">{kind}</code>
              </li>
            ))}
          </Rows>
        </Part>
      )}
      <Part title={t('candidates')}>
        <p className="text-muted">{t('candidatesHow', CANDIDATE)}</p>
        {quality.candidates.length === 0 && t('noCandidates')}
        {quality.candidates.map(({ tool, approved, decided, rule, proposal, backtest }) => (
          <RuleOffer key={tool} {...{ tool, proposal, backtest, mayConfigure }} rule={rule.when}>
            {t('record', { approved, decided })}
          </RuleOffer>
        ))}
      </Part>
    </>
  );
}
