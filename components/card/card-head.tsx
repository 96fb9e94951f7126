import { useTranslations } from 'next-intl';
import { AgentText } from '@/components/ui/agent-text';
import { RiskBadge } from '@/components/ui/risk-badge';
import { StatusBadge } from '@/components/ui/status-badge';
import type { Card, Progress } from '@/lib/domain/review/types';
import { Grounds } from './grounds';
import { TimeLeft } from './time-left';

export function CardHead({ card, progress }: { card: Card; progress: Progress }) {
  const t = useTranslations('card');
  const { side_effects, description } = card.registration;
  const given = progress.votes.filter(({ kind }) => kind === 'approve').length;
  return (
    <header className="flex flex-col gap-2.5 pb-4">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <RiskBadge risk={card.risk_level} />
        <h2 className="min-w-0 font-mono text-base font-semibold wrap-anywhere">{card.tool}</h2>
        <div className="text-muted flex grow flex-wrap items-center justify-between gap-x-3 @max-xl:basis-full">
          <span className="wrap-anywhere">
            {card.agent} · {card.environment}
          </span>
          {progress.status === 'pending' ? (
            <span>
              <TimeLeft until={card.expires_at} /> ·{' '}
              {t('approvals', { given, required: card.approvers_required })}
            </span>
          ) : (
            <StatusBadge status={progress.status} />
          )}
        </div>
      </div>
      {side_effects.length > 0 ? (
        <SideEffects sentences={side_effects} className="text-base" />
      ) : (
        <p>
          {description && <AgentText text={description} foldAt={240} className="mr-1" />}
          <span className="text-muted">{t('noSideEffects')}</span>
        </p>
      )}
      <p className="text-muted">
        <span className="font-medium">{t(progress.barred ? 'why.asked' : 'why.you')}</span>{' '}
        <Grounds card={card} />
        {card.groups.length > 0 && ` · ${t('why.groups', { groups: card.groups.join(', ') })}`}
      </p>
    </header>
  );
}

/** The sentences are the registration's, but the values in them are the agent's. */
export function SideEffects({ sentences, className }: { sentences: string[]; className?: string }) {
  return (
    <ul className={className}>
      {sentences.map((sentence, index) => (
        <li key={index} className="marker:text-muted not-only:ml-4 not-only:list-disc">
          <AgentText text={sentence} foldAt={300} />
        </li>
      ))}
    </ul>
  );
}
