import { useTranslations } from 'next-intl';
import { type SubmitEvent, useId, useState } from 'react';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { LIMITS } from '@/lib/core/limits';
import type { Question } from '@/lib/core/wire';

interface AnswerFormProps {
  question: Pick<Question, 'choices' | 'free_text'>;
  barred?: string;
  busy: boolean;
  onAnswer(answer: string): void;
}

/** An answer cannot be taken back, so choosing and sending are two acts. */
export function AnswerForm({ question: { choices, free_text }, barred, busy, onAnswer }: AnswerFormProps) {
  const t = useTranslations('oversight.questions');
  const group = useId();
  const [chosen, setChosen] = useState<number>();
  const [typed, setTyped] = useState('');
  const answer = chosen === undefined ? typed.trim() : (choices?.[chosen] ?? '');
  const blocked = barred ?? (answer ? undefined : t('needsAnswer'));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!blocked && !busy) onAnswer(answer);
  }
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      {choices && (
        <div role="radiogroup" aria-label={t('choices')} className="flex flex-wrap gap-2">
          {choices.map((choice, index) => (
            <label
              key={index}
              className="border-line-strong bg-surface has-checked:border-accent has-checked:bg-accent-soft flex min-h-8 max-w-full cursor-pointer items-center gap-2 rounded-md border px-2.5 py-1 max-md:min-h-10"
            >
              <input
                type="radio"
                name={group}
                checked={chosen === index}
                onChange={() => setChosen(index)}
                className="accent-accent shrink-0"
              />
              <AgentText text={choice} className="min-w-0" />
            </label>
          ))}
        </div>
      )}
      {free_text && (
        <Field label={t(choices ? 'other' : 'answer')}>
          <Textarea
            rows={choices ? 1 : 2}
            maxLength={LIMITS.textChars}
            value={typed}
            onChange={({ target }) => {
              setTyped(target.value);
              setChosen(undefined);
            }}
          />
        </Field>
      )}
      <Button type="submit" variant="primary" className="md:self-start" disabledReason={blocked} busy={busy}>
        {t('send')}
      </Button>
    </form>
  );
}
