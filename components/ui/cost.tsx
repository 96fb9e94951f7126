import { useFormatter, useTranslations } from 'next-intl';
import type { Spent } from '@/lib/domain/models/cost';

/** Writes US dollars. A small amount keeps enough digits not to read as nothing. */
export function useDollars() {
  const format = useFormatter();
  return (value: number) =>
    format.number(value, {
      style: 'currency',
      currency: 'USD',
      minimumFractionDigits: 2,
      maximumFractionDigits: value >= 1 ? 2 : value >= 0.001 ? 4 : 6,
    });
}

/** What some turns cost. It never passes a part off as the whole. */
export function Cost({ cost, unpriced_turns = 0 }: Spent) {
  const t = useTranslations('common.cost');
  const dollars = useDollars();
  if (cost === undefined) return <span title={t('unknownWhy')}>{t('unknown')}</span>;
  return (
    <span>
      {unpriced_turns > 0 ? t('partly', { cost: dollars(cost), count: unpriced_turns }) : dollars(cost)}
    </span>
  );
}
