import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { Rollback } from '@/components/review/card/impact-sections';
import { Part } from '@/components/runs/timeline/part';
import type { Explanation } from '@/lib/services/audit/explain-call';
import type { Asking } from '@/lib/views/audit/explanation';
import { callLink } from '../address';
import { Chapter, Deed, Moment, Value, Whole } from './pieces';

export function ShownCard({ approval: { card, target } }: { approval: Asking }) {
  const [t, impact] = [useTranslations('audit.why'), useTranslations('card.impact')];
  if (!card)
    return (
      <Chapter title={t('card')}>
        <Part label={t('effects')}>
          <Value value={undefined} />
        </Part>
      </Chapter>
    );
  const effects = card.side_effects.length > 0 ? card.side_effects : [card.description ?? []].flat();
  const lines = (texts: string[]) =>
    texts.map((text, index) => (
      <p key={index}>
        <Whole text={text} />
      </p>
    ));
  return (
    <Chapter title={t('card')}>
      {effects.length > 0 && <Part label={t('effects')}>{lines(effects)}</Part>}
      {card.warnings && <Part label={t('warnings')}>{lines(card.warnings)}</Part>}
      <Part label={impact('affects')}>
        {card.affected_count !== undefined &&
          `${impact('count', { count: card.affected_count, shown: String(card.affected_count) })} · `}
        {impact(`scope.${card.impact_scope}`)}
      </Part>
      <Part label={impact('rollback')}>
        <Rollback {...card} />
      </Part>
      {card.suggested && (
        <Part label={t('suggested')}>
          <Value value={card.suggested} />
        </Part>
      )}
      {target && (
        <Part label={t('target')}>
          {lines(card.target_summary ?? [])}
          {target.state === 'unreadable' ? <Whole text={target.reason} /> : <Value value={target.current} />}
        </Part>
      )}
    </Chapter>
  );
}

export function People({ call: { run_id, step_id, approval, replacements } }: { call: Explanation }) {
  const t = useTranslations('audit.why');
  const decisions = approval?.decisions.filter(({ kind }) => kind !== 'edit') ?? [];
  return (
    <Chapter title={t('people')}>
      {approval && (
        <Part label={t('needed')}>
          {t('approvers', { count: approval.approvers_required })}
          {approval.groups.length > 0 && ` (${approval.groups.join(', ')})`} · {t('until')}{' '}
          <Moment at={approval.expires_at} />
        </Part>
      )}
      {replacements.map((replacement) => {
        const other = replacement.from_step === step_id ? replacement.to_step : replacement.from_step;
        return (
          <Part key={replacement.to_step} label={t(`acts.${replacement.kind}`)}>
            <Deed act={replacement} />
            {replacement.changes && <Value value={replacement.changes} />}
            <Link href={callLink(run_id, other)} prefetch={false} className="link">
              {t(replacement.from_step === step_id ? 'laterCall' : 'earlierCall')}
            </Link>
          </Part>
        );
      })}
      {decisions.map((decision) => (
        <Part key={decision.person.email} label={t(`acts.${decision.kind}`)}>
          <Deed act={decision} />
        </Part>
      ))}
    </Chapter>
  );
}
