import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { type ReactNode, useRef } from 'react';
import {
  addCommentAction,
  listColleaguesAction,
} from '@/app/(console)/(review)/approvals/discussion-actions';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Textarea } from '@/components/ui/input';
import { useKept } from '@/components/ui/use-kept';
import { LIMITS } from '@/lib/core/limits';
import { unwrap } from '@/lib/web/client';
import { useSay } from './use-say';

const OFFERED = 5;
const MENTION_BEGUN = /(?<=^|\s)@([^\s@]*)$/;

/** `children` stand beside its button. */
export function CommentBox({ id, count, children }: { id: string; count: number; children?: ReactNode }) {
  const t = useTranslations('discussion.comments');
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useKept(`comment ${id}`, '', (typed) => typed.trim() !== '');
  const say = useSay(id, addCommentAction);
  const begun = MENTION_BEGUN.exec(text)?.[1]?.toLowerCase();
  const { data: colleagues = [] } = useQuery({
    queryKey: ['colleagues'],
    queryFn: () => unwrap(listColleaguesAction()),
    enabled: begun !== undefined,
  });
  const offered = begun === undefined ? [] : colleagues.filter(({ email }) => email.includes(begun));
  function mention(email: string) {
    setText(text.replace(MENTION_BEGUN, () => `@${email} `));
    box.current?.focus();
  }
  return (
    <div className="flex flex-col gap-1.5">
      <Textarea
        ref={box}
        rows={1}
        aria-label={t('label')}
        placeholder={t('placeholder')}
        maxLength={LIMITS.textChars}
        readOnly={say.isPending}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {offered.length > 0 && (
        <div role="group" aria-label={t('mention')} className="flex flex-wrap gap-1.5">
          {offered.slice(0, OFFERED).map(({ email }) => (
            <Button key={email} size="sm" onClick={() => mention(email)}>
              @{email}
            </Button>
          ))}
        </div>
      )}
      {say.error && <ErrorState error={say.error} />}
      <div className="flex flex-wrap gap-2">
        <Button
          size="sm"
          busy={say.isPending}
          disabledReason={count >= LIMITS.requestComments ? t('full') : text.trim() ? undefined : t('empty')}
          onClick={() => say.mutate(text.trim(), { onSuccess: () => setText('') })}
        >
          {t('send')}
        </Button>
        {children}
      </div>
    </div>
  );
}
