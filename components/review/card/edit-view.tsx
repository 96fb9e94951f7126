import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { useSend } from '@/components/ui/use-send';
import { isGateError } from '@/lib/core/errors';
import { type Cautions, needsSecondLook } from '@/lib/views/review/cautions';
import { CardFrame } from './card-frame';
import { CautionList } from './cautions';
import { ConfirmDialog } from './confirm-dialog';
import { DecisionError } from './decision-error';
import { EditForm } from './edit-form';
import { EditVerdict } from './edit-verdict';
import { MainButton } from './main-button';
import { type CardViewProps, Outcome } from './outcome';
import { THUMB } from './shortcut';
import { type Decision, useDecide } from './use-decide';
import { useEdit } from './use-edit';
import { useJustShown } from './use-just-shown';
import { usePreview } from './use-preview';

/** It stays open if the request closes meanwhile, so that what was typed can still be read and copied. */
export function EditView({
  card,
  progress,
  onDecided,
  onOpen,
  onClose,
}: CardViewProps & { onClose(): void }) {
  const t = useTranslations('card.edit');
  const words = useTranslations('card.approve');
  const common = useTranslations('common');
  const edit = useEdit(card);
  const pending = progress.status === 'pending';
  const preview = usePreview(card, pending && edit.changed ? edit.params : undefined);
  // An edit that needs a signature approves nothing: its own card opens, to be signed.
  const toSign = card.challenge !== undefined;
  const decider = useDecide(card, (decided) => {
    edit.discard();
    if (toSign) onOpen(decided.approval_id);
    else onDecided(decided);
  });

  function whyNot(): string | undefined {
    if (!pending) return t('cannot.closed');
    if (!edit.params) return t('cannot.typo');
    if (!edit.changed) return t('cannot.unchanged');
    if (preview.checking) return t('checking');
    return preview.edited ? undefined : t('cannot.blocked');
  }
  const justShown = useJustShown();
  const blocked = whyNot() ?? justShown;
  const [warned, setWarned] = useState<{ decision: Decision; cautions: Cautions }>();
  // The same call may have run since the last keystroke, so the warnings are fetched anew.
  const check = useSend({
    async mutationFn(decision: Decision) {
      const { data, error } = await preview.askAgain();
      if (error || !data?.cautions) return;
      if (needsSecondLook(data.cautions)) setWarned({ decision, cautions: data.cautions });
      else decider.send(decision);
    },
  });
  const save = () =>
    edit.params &&
    check.mutate({
      kind: 'edit',
      params: edit.params,
      reason: edit.reason.trim() || undefined,
      target_version: preview.targetVersion,
    });

  function cancel() {
    edit.discard();
    onClose();
  }

  // The world may move between the preview and the save, and then the save's refusal is the newer word.
  const refusedOnSave =
    isGateError(decider.error) && decider.params === edit.params ? decider.error.details.issues : undefined;
  const bar = (
    <>
      <DecisionError error={decider.error} />
      <Outcome card={card} progress={progress} />
      {preview.error && <ErrorState error={preview.error} onRetry={preview.askAgain} />}
      <EditVerdict preview={preview} voided={progress.votes.length} toSign={toSign} />
      <div className="flex gap-2 max-md:flex-row-reverse">
        <MainButton
          disabledReason={blocked}
          busy={decider.busy || check.isPending}
          whileTyping
          onPress={save}
        >
          {t(toSign ? 'saveToSign' : 'save')}
        </MainButton>
        <Button className={THUMB} onClick={cancel}>
          {common('cancel')}
        </Button>
      </div>
      {warned && (
        <ConfirmDialog
          open
          onOpenChange={() => setWarned(undefined)}
          title={words('secondLook')}
          action={t(toSign ? 'saveToSign' : 'anyway')}
          onConfirm={() => decider.send(warned.decision)}
        >
          <CautionList cautions={warned.cautions} />
        </ConfirmDialog>
      )}
    </>
  );
  const form = <EditForm card={card} edit={edit} issues={refusedOnSave ?? preview.refusal?.issues ?? []} />;
  return <CardFrame card={card} progress={progress} edited={preview.edited} parameters={form} bar={bar} />;
}
