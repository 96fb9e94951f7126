import clsx from 'clsx';
import { Check } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import type { Card, Progress } from '@/lib/domain/review/types';
import { Cautions, needsSecondLook } from './cautions';
import { ConfirmDialog } from './confirm-dialog';
import { MOD_ENTER, Shortcut, THUMB } from './shortcut';
import type { Decider } from './use-decide';
import { useJustShown } from './use-just-shown';
import { useShortcut } from './use-shortcut';

interface ApproveButtonProps {
  card: Card;
  progress: Progress;
  decider: Decider;
  barred?: string;
}

export function ApproveButton({ card, progress, decider, barred }: ApproveButtonProps) {
  const t = useTranslations('card.approve');
  const [confirming, setConfirming] = useState(false);
  const justShown = useJustShown();
  const blocked = barred ?? justShown;
  const send = () => decider.send({ kind: 'approve' });
  const approve = () => (needsSecondLook(card, progress) ? setConfirming(true) : send());
  useShortcut('Mod+Enter', blocked || decider.busy ? undefined : approve);
  return (
    <>
      <Button
        variant="primary"
        className={clsx(THUMB, 'max-md:grow-2')}
        disabledReason={blocked}
        busy={decider.busy}
        aria-keyshortcuts={MOD_ENTER}
        onClick={approve}
      >
        {!decider.busy && <Check aria-hidden />}
        {t('label')}
        <Shortcut keys={MOD_ENTER} />
      </Button>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={t('secondLook')}
        action={t('anyway')}
        onConfirm={send}
      >
        <Cautions card={card} progress={progress} />
      </ConfirmDialog>
    </>
  );
}
