import { useQuery } from '@tanstack/react-query';
import { Pencil, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { AskDialog } from '@/components/review/discussion/ask-dialog';
import { DiscussionSections } from '@/components/review/discussion/discussion-sections';
import { Presence } from '@/components/review/discussion/presence';
import { HindranceNote, useSigningHindrance } from '@/components/people/passkeys/hindrance';
import { GrantDialog } from '@/components/review/grants/grant-dialog';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import type { Obstacle } from '@/lib/views/review/types';
import { ApproveButton } from './approve-button';
import { CardFrame } from './card-frame';
import { CodeSections } from './code-section';
import { DecisionError } from './decision-error';
import { EditsSection } from './edits-section';
import { type AskAgain, type CardViewProps, Onward, Outcome, useAskAgain } from './outcome';
import { ParamTable } from './param-table';
import { obstaclesQuery } from './queries';
import { RejectDialog } from './reject-dialog';
import { Shortcut, THUMB } from './shortcut';
import { type Decider, useDecide } from './use-decide';
import { useShortcut } from './use-shortcut';

export function ReviewView({ onEdit, ...view }: CardViewProps & { onEdit(): void }) {
  const { card, progress } = view;
  const decider = useDecide(card, view.onDecided);
  const again = useAskAgain(view);
  const pending = progress.status === 'pending';
  const obstacles = useQuery({ ...obstaclesQuery([card.approval_id]), enabled: pending });
  const obstacle = pending ? obstacles.data?.[card.approval_id] : undefined;
  const open = pending && progress.barred !== 'already_voted';
  const bar = (
    <>
      <DecisionError error={decider.error} />
      {again.error && <ErrorState error={again.error} />}
      <Outcome card={card} progress={progress} />
      <Presence progress={progress} />
      {open ? (
        <Choices {...view} {...{ decider, again, obstacle, onEdit }} />
      ) : (
        <Onward {...view} again={again} />
      )}
    </>
  );
  return (
    <CardFrame
      card={card}
      progress={progress}
      obstacle={obstacle}
      parameters={
        <>
          <CodeSections card={card} />
          <EditsSection edits={card.edits} />
          <ParamTable card={card} />
        </>
      }
      discussion={<DiscussionSections id={card.approval_id} progress={progress} />}
      bar={bar}
    />
  );
}

interface ChoicesProps extends CardViewProps {
  decider: Decider;
  again: AskAgain;
  obstacle?: Obstacle;
  onEdit(): void;
}

function Choices({ card, progress, decider, again, obstacle, onEdit }: ChoicesProps) {
  const t = useTranslations('card');
  const [rejecting, setRejecting] = useState(false);
  const barred = progress.barred && t(`barred.${progress.barred}`, { groups: card.groups.join(', ') });
  const blocked = barred ?? (decider.busy ? t('sending') : undefined);
  const unsigned = useSigningHindrance(progress.signing);
  useShortcut('e', blocked ? undefined : onEdit);
  useShortcut('r', blocked ? undefined : () => setRejecting(true));
  return (
    <>
      {barred ? <p className="text-muted">{barred}</p> : <HindranceNote hindrance={unsigned} />}
      {obstacle?.renewable && (
        <Button
          variant="primary"
          className="max-md:h-12 md:self-start"
          busy={again.isPending}
          onClick={() => again.mutate()}
        >
          {t('outcome.askAgain')}
        </Button>
      )}
      <div className="flex gap-2 max-md:flex-col-reverse md:flex-wrap md:items-center">
        <div className="flex gap-2 max-md:flex-row-reverse">
          <ApproveButton
            card={card}
            progress={progress}
            decider={decider}
            barred={barred ?? unsigned?.text ?? (obstacle && t('obstacle.title'))}
          />
          <Button className={THUMB} disabledReason={blocked} aria-keyshortcuts="E" onClick={onEdit}>
            <Pencil aria-hidden />
            {t('edit.open')}
            <Shortcut keys="E" />
          </Button>
          <AskDialog {...{ card, progress, blocked }} />
          <RejectDialog
            open={rejecting}
            onOpenChange={setRejecting}
            title={t('reject.title', { tool: card.tool })}
            usual={card.on_reject}
            steps={[card]}
            keptAs={`reject ${card.approval_id}`}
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
        <GrantDialog {...{ card, progress, decider }} blocked={barred ?? obstacle?.code} />
      </div>
    </>
  );
}
