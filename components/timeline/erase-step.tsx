import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { eraseAction } from '@/app/(console)/runs/actions';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { useRunAction } from './queries';

export function EraseStep({ runId, digests }: { runId: string; digests: string[] }) {
  const t = useTranslations('timeline.erase');
  const [reason, setReason] = useState('');
  const [open, setOpen] = useState(false);
  const erase = useRunAction(runId, () => eraseAction(runId, { digests, reason }));
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title={t('title')}
      description={t('consequence')}
      trigger={<Button size="sm">{t('action')}</Button>}
    >
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          erase.mutate();
        }}
      >
        <Field label={t('reason')} hint={t('reasonHint')}>
          <Textarea required value={reason} onChange={(event) => setReason(event.target.value)} />
        </Field>
        {erase.error && <ErrorState error={erase.error} />}
        <Button type="submit" variant="destructive" className="md:self-end" busy={erase.isPending}>
          {t('confirm')}
        </Button>
      </form>
    </Dialog>
  );
}
