import { Check, Fingerprint } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { cautionsOf, needsSecondLook } from '@/lib/views/review/cautions';
import type { Card, Progress } from '@/lib/views/review/types';
import { CautionList } from './cautions';
import { ConfirmDialog } from './confirm-dialog';
import { MainButton } from './main-button';
import type { Decider } from './use-decide';
import { useJustShown } from './use-just-shown';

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
  const cautions = cautionsOf(card, progress.precedents);
  const send = () => decider.send({ kind: 'approve', signing: progress.signing });
  const approve = () => (needsSecondLook(cautions) ? setConfirming(true) : send());
  return (
    <>
      <MainButton disabledReason={blocked} busy={decider.busy} onPress={approve}>
        {!decider.busy && (card.challenge ? <Fingerprint aria-hidden /> : <Check aria-hidden />)}
        <span className={card.challenge && 'md:hidden'}>{t('label')}</span>
        {card.challenge && <span className="max-md:hidden">{t('sign')}</span>}
      </MainButton>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={t('secondLook')}
        action={t('anyway')}
        onConfirm={send}
      >
        <CautionList cautions={cautions} />
      </ConfirmDialog>
    </>
  );
}
