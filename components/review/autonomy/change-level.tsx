'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { setAutonomyAction } from '@/app/(console)/(review)/autonomy/actions';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Select, Textarea } from '@/components/ui/input';
import { useSend } from '@/components/ui/use-send';
import { AUTONOMY_LEVELS, type AutonomyLevel } from '@/lib/core/vocabulary';
import type { Subject } from '@/lib/domain/run/autonomy';
import { unwrap } from '@/lib/web/client';

const REASON_CHARS = 500;

/** It offers the next level up first. */
export function ChangeLevel({
  subject,
  from,
  mayChange,
}: {
  subject: Subject;
  from: AutonomyLevel;
  mayChange: boolean;
}) {
  const t = useTranslations('oversight.autonomy');
  const router = useRouter();
  const [open, setOpen] = useState(false);
  const [level, setLevel] = useState<AutonomyLevel>(from === 'suspended' ? 'needs_approval' : 'runs_alone');
  const [reason, setReason] = useState('');
  const save = useSend({
    mutationFn: () => unwrap(setAutonomyAction({ ...subject, from, level, reason })),
    onSuccess() {
      setOpen(false);
      router.refresh();
    },
  });
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title={
        <span className="wrap-anywhere">
          {t('change.title', { agent: subject.agent, tool: subject.tool })}
        </span>
      }
      description={t('change.consequence')}
      trigger={
        <Button size="sm" disabledReason={mayChange ? undefined : t('change.needsAdmin')}>
          {t('change.open')}
        </Button>
      }
    >
      <div className="flex flex-col gap-4">
        <Field label={t('change.level')} hint={t(`meaning.${level}`)}>
          <Select value={level} onChange={({ target }) => setLevel(target.value as AutonomyLevel)}>
            {AUTONOMY_LEVELS.filter((each) => each !== from).map((each) => (
              <option key={each} value={each}>
                {t(`levels.${each}`)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t('change.reason')}>
          <Textarea
            maxLength={REASON_CHARS}
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </Field>
        {save.error && <ErrorState error={save.error} />}
        <Button
          variant="primary"
          className="md:self-end"
          disabledReason={reason.trim() ? undefined : t('change.needsReason')}
          busy={save.isPending}
          onClick={() => save.mutate()}
        >
          {t('change.confirm')}
        </Button>
      </div>
    </Dialog>
  );
}
