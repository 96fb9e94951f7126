import { MessageCircleQuestion } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { askAgentAction } from '@/app/(console)/(review)/approvals/discussion-actions';
import { THUMB } from '@/components/review/card/shortcut';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { useKept } from '@/components/ui/use-kept';
import { LIMITS } from '@/lib/core/limits';
import type { Card, Progress } from '@/lib/views/review/types';
import { useSay } from './use-say';

const PRESETS = ['why', 'source'] as const;

export function AskDialog({ card, progress, blocked }: { card: Card; progress: Progress; blocked?: string }) {
  const t = useTranslations('discussion.ask');
  const [open, setOpen] = useState(false);
  const [text, setText] = useKept(`ask ${card.approval_id}`, '');
  const say = useSay(card.approval_id, askAgentAction);
  if (card.undoes) return null;
  const { unseen, questions } = progress.discussion;
  const isFull = questions.length >= LIMITS.requestQuestions;
  function ask(question: string) {
    say.mutate(question, {
      onSuccess() {
        setText('');
        setOpen(false);
      },
    });
  }
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title={t('title', { agent: card.agent })}
      description={t('how')}
      trigger={
        <Button
          className={THUMB}
          disabledReason={blocked ?? (isFull ? t('full') : unseen ? t('unseen') : undefined)}
        >
          <MessageCircleQuestion aria-hidden className="max-md:hidden" />
          {t('open')}
        </Button>
      }
    >
      <div className="flex flex-col gap-3">
        <Field label={t('label')}>
          <Textarea
            rows={2}
            maxLength={LIMITS.textChars}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </Field>
        <div className="flex flex-wrap gap-2">
          {PRESETS.map((preset) => (
            <Button key={preset} size="sm" onClick={() => setText(t(`presets.${preset}`))}>
              {t(`presets.${preset}`)}
            </Button>
          ))}
        </div>
        {say.error && <ErrorState error={say.error} />}
        <Button
          variant="primary"
          className="md:self-end"
          busy={say.isPending}
          disabledReason={text.trim() ? undefined : t('empty')}
          onClick={() => ask(text.trim())}
        >
          {t('send')}
        </Button>
      </div>
    </Dialog>
  );
}
