import { Eye, EyeOff } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { setLookingAction } from '@/app/(console)/(review)/approvals/discussion-actions';
import { Section } from '@/components/review/card/section';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Time } from '@/components/ui/time';
import type { Progress } from '@/lib/views/review/types';
import { CommentBox } from './comment-box';
import { useSay } from './use-say';

export const QUESTIONS_ANCHOR = 'questions-to-the-agent';

function Said({ by, at, text }: { by: string; at: string; text?: string }) {
  const t = useTranslations('discussion');
  return (
    <p className="wrap-anywhere">
      <bdi className="font-medium">{by}</bdi> <Time value={at} className="text-muted" />
      {text === undefined ? (
        <span className="text-muted block">{t('erased')}</span>
      ) : (
        <AgentText text={text} foldAt={600} className="block" />
      )}
    </p>
  );
}

function LookingButton({ id, isLooking }: { id: string; isLooking: boolean }) {
  const t = useTranslations('discussion.looking');
  const say = useSay(id, setLookingAction);
  return (
    <>
      <Button size="sm" busy={say.isPending} onClick={() => say.mutate(!isLooking)}>
        {isLooking ? <EyeOff aria-hidden /> : <Eye aria-hidden />}
        {t(isLooking ? 'stop' : 'start')}
      </Button>
      {say.error && <ErrorState error={say.error} />}
    </>
  );
}

/** It follows the agent's own account, so that each answer stands under the agent's other words. */
export function DiscussionSections({ id, progress }: { id: string; progress: Progress }) {
  const t = useTranslations('discussion');
  const { questions, comments, looking, reader } = progress.discussion;
  const isOpen = progress.status === 'pending';
  return (
    <>
      {questions.length > 0 && (
        <Section title={t('questions.title')}>
          {questions.map(({ question_id, reply, replied_at, delivered_at, ...asked }, at) => (
            <div key={question_id} id={at === questions.length - 1 ? QUESTIONS_ANCHOR : undefined}>
              <Said {...asked} />
              <blockquote className="border-line-strong mt-1 border-l-2 pl-3">
                <span className="text-muted mr-1.5">
                  {t(
                    `questions.${replied_at ? 'replied' : !isOpen ? 'unanswered' : delivered_at ? 'delivered' : 'waiting'}`,
                  )}
                </span>
                {replied_at && <AgentText text={reply ?? t('erased')} foldAt={600} />}
              </blockquote>
            </div>
          ))}
        </Section>
      )}
      <Section title={t('comments.title')}>
        {comments.map((comment, at) => (
          <Said key={at} {...comment} />
        ))}
        <CommentBox id={id} count={comments.length}>
          {isOpen && progress.barred !== 'already_voted' && (
            <LookingButton id={id} isLooking={looking.some(({ by }) => by === reader)} />
          )}
        </CommentBox>
      </Section>
    </>
  );
}
