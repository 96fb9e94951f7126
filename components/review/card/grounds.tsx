import { useTranslations } from 'next-intl';
import { Fragment } from 'react';
import type { Ground } from '@/lib/domain/policy/types';
import type { Card } from '@/lib/views/review/types';

const STANDING_ORDERS: Ground['source'][] = ['risk', 'approval_policy'];

/** What asked for a person. The tool's usual approval is named only when nothing particular asks for as many. */
export function Grounds({ card }: { card: Card }) {
  const t = useTranslations('card.why');
  const asking = card.grounds.filter(({ then }) => then === 'require_approval');
  if (card.is_replacement && asking.every(({ approvers = 1 }) => approvers < card.approvers_required))
    return t('inherited', { count: card.approvers_required });
  const particular = asking.filter(({ source }) => !STANDING_ORDERS.includes(source));
  const most = Math.max(0, ...particular.map(({ approvers = 1 }) => approvers));
  const usual = asking.findLast(
    ({ source, approvers = 1 }) => STANDING_ORDERS.includes(source) && approvers > most,
  );
  const shown = usual ? [...particular, usual] : particular;
  if (shown.length === 0) return t('risk', { risk: card.risk_level, count: card.approvers_required });
  return shown.map(({ source, text, when, approvers = 1 }, index) => (
    <Fragment key={index}>
      {index > 0 && ' · '}
      <span title={when}>
        {source === 'rule' ? text : t(source, { risk: card.risk_level, count: approvers })}
      </span>
    </Fragment>
  ));
}
