import { useQuery } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { offerGrantAction } from '@/app/(console)/(review)/approvals/actions';
import { CautionList } from '@/components/review/card/cautions';
import { DecisionError } from '@/components/review/card/decision-error';
import type { Decider } from '@/components/review/card/use-decide';
import { useJustShown } from '@/components/review/card/use-just-shown';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { SkeletonRows } from '@/components/ui/skeleton';
import { LIMITS } from '@/lib/core/limits';
import type { GrantOffer } from '@/lib/services/review/grants';
import { cautionsOf } from '@/lib/views/review/cautions';
import type { Card, Progress } from '@/lib/views/review/types';
import { unwrap } from '@/lib/web/client';
import { ScopeWords } from './scope-words';

const SPANS = { run: { run: true }, quarter: { minutes: 15 }, hour: { minutes: 60 } } as const;

interface GrantProps {
  card: Card;
  progress: Progress;
  decider: Decider;
}

/** "Approve, and allow the like". It is not offered where the card alone shows that there can be no grant. */
export function GrantDialog({ blocked, ...props }: GrantProps & { blocked?: string }) {
  const t = useTranslations('oversight.grants.give');
  const [open, setOpen] = useState(false);
  const { risk_level, approvers_required, undoes } = props.card;
  if ((blocked || props.progress.discussion.borrowed) && !open) return null;
  if (risk_level === 'critical' || approvers_required > 1 || undoes || props.card.challenge) return null;
  if (props.card.grounds.some(({ source }) => source === 'unregistered')) return null;
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title={t('title')}
      trigger={
        <Button variant="ghost" size="sm" className="max-md:self-end">
          <CheckCheck aria-hidden />
          {t('open')}
        </Button>
      }
    >
      <Offer {...props} />
    </Dialog>
  );
}

function Offer(props: GrantProps) {
  const t = useTranslations('oversight.grants.bars');
  const { approval_id } = props.card;
  const offer = useQuery({
    queryKey: ['preview', approval_id, 'grant'],
    queryFn: () => unwrap(offerGrantAction(approval_id)),
    gcTime: 0,
  });
  if (offer.error) return <ErrorState error={offer.error} onRetry={offer.refetch} />;
  if (!offer.data) return <SkeletonRows />;
  if ('barred' in offer.data) return <Notice>{t(offer.data.barred)}</Notice>;
  return <Terms key={offer.data.scope_hash} {...props} offer={offer.data} />;
}

function Terms({
  card,
  progress,
  decider,
  offer,
}: GrantProps & { offer: Exclude<GrantOffer, { barred: string }> }) {
  const t = useTranslations('oversight.grants.give');
  const justShown = useJustShown();
  const named = (name: string) =>
    function Name() {
      return <bdi className="font-semibold">{name}</bdi>;
    };
  return (
    <div className="flex flex-col gap-3">
      <CautionList cautions={cautionsOf(card, progress.precedents)} />
      <div>
        <p className="wrap-anywhere">{t.rich('who', { agent: named(card.agent), tool: named(card.tool) })}</p>
        <ScopeWords scope={offer.scope} />
      </div>
      <p className="text-muted">{t('terms', { uses: LIMITS.grantUses, hours: LIMITS.grantMinutes / 60 })}</p>
      <div className="grid gap-2 md:grid-cols-3">
        {Object.entries(SPANS).map(([name, span]) => (
          <Button
            key={name}
            className="max-md:h-12"
            disabledReason={decider.busy ? t('sending') : justShown}
            onClick={() =>
              decider.send({ kind: 'approve', grant: { ...span, scope_hash: offer.scope_hash } })
            }
          >
            {t(`spans.${name as keyof typeof SPANS}`)}
          </Button>
        ))}
      </div>
      <DecisionError error={decider.error} />
    </div>
  );
}
