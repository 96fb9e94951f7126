import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { AgentText } from '@/components/ui/agent-text';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { Card, Precedent, Progress } from '@/lib/domain/review/types';
import { approvalLink, runLink } from '@/lib/web/links';

/** Whether approving takes a second, deliberate step. Friction is kept for the cards that earn it. */
export function needsSecondLook(card: Card, progress: Progress): boolean {
  return (
    card.registration.warnings !== undefined ||
    card.rows.some((row) => row.standing?.unusual) ||
    progress.precedents.some(({ kind }) => kind !== 'waiting')
  );
}

export function Cautions({
  card,
  progress,
  className,
}: {
  card: Card;
  progress: Progress;
  className?: string;
}) {
  const t = useTranslations('card.cautions');
  const unusual = card.rows.filter((row) => row.standing?.unusual);
  const { warnings = [] } = card.registration;
  if (warnings.length + unusual.length + progress.precedents.length === 0) return null;
  return (
    <div className={clsx('flex flex-col gap-1.5', className)}>
      {warnings.map((warning, index) => (
        <Notice key={index} tone="high">
          <span className="font-medium">{warning}</span>
        </Notice>
      ))}
      {progress.precedents.map((precedent) => (
        <PrecedentNotice key={precedent.kind} precedent={precedent} reference={card.registration.reference} />
      ))}
      {unusual.slice(0, 3).map(({ name, label, standing }) => (
        <Notice key={name} tone="high">
          <span className="font-medium">
            {t.rich('unusual', {
              name: () => <AgentText text={label ?? name} />,
              times: standing?.times ?? 0,
              samples: standing?.samples ?? 0,
            })}
          </span>
        </Notice>
      ))}
    </div>
  );
}

function PrecedentNotice({ precedent, reference = '' }: { precedent: Precedent; reference?: string }) {
  const t = useTranslations('card.cautions');
  const { kind, status, at, by = '', changes, reason, approval_id, run_id } = precedent;
  const href = approval_id ? approvalLink(approval_id) : run_id && runLink(run_id);
  return (
    <Notice tone={kind === 'waiting' ? 'neutral' : 'high'}>
      <span className="font-medium">
        {t.rich(kind, { by, status, reference: () => <AgentText text={reference} /> })}
      </span>{' '}
      <Time value={at} format="relative" className="text-muted" />{' '}
      {href && (
        <Link href={href} prefetch={false} className="link whitespace-nowrap">
          {t('open')}
        </Link>
      )}
      {changes && <AgentText mono text={changes} className="block" />}
      {reason && <AgentText text={reason} foldAt={200} className="block" />}
    </Notice>
  );
}
