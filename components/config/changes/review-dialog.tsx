import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import type { ProposedChange } from '@/lib/services/config/changes/propose-change';
import { AssessmentView, whyReviewed } from './assessment-view';

interface ReviewDialogProps {
  change: ProposedChange;
  saving: boolean;
  reason: string;
  onReason(reason: string): void;
  onSave(reason?: string): void;
  onClose(): void;
}

function fateOf({ changes, waits_for, sole_admin }: ProposedChange) {
  if (changes.length === 0) return 'unchanged';
  return waits_for === 'admin' && sole_admin ? 'alone' : (waits_for ?? 'now');
}

export function ReviewDialog({ change, saving, reason, onReason, onSave, onClose }: ReviewDialogProps) {
  const t = useTranslations('changes.review');
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const fate = fateOf(change);
  function close() {
    if (saving) return;
    onClose();
    requestAnimationFrame(() => opener?.focus());
  }
  return (
    <Dialog
      open
      wide
      onOpenChange={close}
      title={t('title')}
      description={t(fate, { why: whyReviewed(change.widenings) })}
    >
      {/* It takes the first focus, so that the dialog opens at its top and not at its first field. */}
      <div tabIndex={0} className="flex flex-col gap-5 outline-none">
        {fate !== 'unchanged' && <AssessmentView change={change} />}
        {change.waits_for && (
          <Field label={t('reason')}>
            <Textarea
              rows={2}
              maxLength={500}
              value={reason}
              onChange={({ target }) => onReason(target.value)}
            />
          </Field>
        )}
        <div className="bg-surface sticky -bottom-4 -mb-4 flex justify-end gap-2 border-t py-3 md:-bottom-5 md:-mb-5">
          <Button onClick={close}>{t('back')}</Button>
          {fate !== 'unchanged' && (
            <Button variant="primary" busy={saving} onClick={() => onSave(reason.trim() || undefined)}>
              {t(change.waits_for ? 'send' : 'save')}
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
