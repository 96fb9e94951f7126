import { Pencil, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { ApproveButton } from './approve-button';
import { CardFrame } from './card-frame';
import type { CardViewProps } from './card-pane';
import { DecisionError } from './decision-error';
import { Onward, Outcome } from './outcome';
import { ParamTable } from './param-table';
import { RejectDialog } from './reject-dialog';
import { Shortcut, THUMB } from './shortcut';
import { type Decider, useDecide } from './use-decide';
import { useShortcut } from './use-shortcut';

export function ReviewView({ onEdit, ...view }: CardViewProps & { onEdit(): void }) {
  const { card, progress } = view;
  const decider = useDecide(card, view.onDecided);
  const open = progress.status === 'pending' && progress.barred !== 'already_voted';
  const bar = (
    <>
      <DecisionError error={decider.error} />
      <Outcome card={card} progress={progress} />
      {open ? <Choices {...view} decider={decider} onEdit={onEdit} /> : <Onward {...view} />}
    </>
  );
  return <CardFrame card={card} progress={progress} parameters={<ParamTable card={card} />} bar={bar} />;
}

function Choices({ card, progress, decider, onEdit }: CardViewProps & { decider: Decider; onEdit(): void }) {
  const t = useTranslations('card');
  const [rejecting, setRejecting] = useState(false);
  const barred = progress.barred && t(`barred.${progress.barred}`, { groups: card.groups.join(', ') });
  const blocked = barred ?? (decider.busy ? t('sending') : undefined);
  useShortcut('e', blocked ? undefined : onEdit);
  useShortcut('r', blocked ? undefined : () => setRejecting(true));
  return (
    <>
      {barred && <p className="text-muted">{barred}</p>}
      <div className="flex gap-2 max-md:flex-row-reverse">
        <ApproveButton card={card} progress={progress} decider={decider} barred={barred} />
        <Button className={THUMB} disabledReason={blocked} aria-keyshortcuts="E" onClick={onEdit}>
          <Pencil aria-hidden />
          {t('edit.open')}
          <Shortcut keys="E" />
        </Button>
        <RejectDialog
          open={rejecting}
          onOpenChange={setRejecting}
          title={t('reject.title', { tool: card.tool })}
          usual={card.on_reject}
          busy={decider.busy}
          error={decider.error}
          onReject={(rejection) => decider.send({ kind: 'reject', ...rejection })}
          trigger={
            <Button variant="danger" className={THUMB} disabledReason={blocked} aria-keyshortcuts="R">
              <X aria-hidden />
              {t('reject.open')}
              <Shortcut keys="R" />
            </Button>
          }
        />
      </div>
    </>
  );
}
