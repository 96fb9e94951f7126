import { useQueryClient } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { answerQuestionAction } from '@/app/(console)/(review)/questions/actions';
import { refreshInbox } from '@/components/review/card/queries';
import { TimeLeft } from '@/components/review/card/time-left';
import { QueueCard } from '@/components/review/queue/queue-card';
import { AgentText } from '@/components/ui/agent-text';
import { ErrorState } from '@/components/ui/error-state';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import { forget } from '@/components/ui/use-kept';
import { useSend } from '@/components/ui/use-send';
import type { Question } from '@/lib/core/wire';
import type { ListedQuestion } from '@/lib/services/review/questions';
import { unwrap } from '@/lib/web/client';
import { AnswerForm } from './answer-form';
import { ServerForm } from './server-form';

export function QuestionCard({
  question,
  gone,
  decides,
}: {
  question: ListedQuestion;
  gone: boolean;
  decides: boolean;
}) {
  const t = useTranslations('oversight.questions');
  const client = useQueryClient();
  const keptAs = `answer ${question.run_id} ${question.step_id}`;
  const send = useSend({
    mutationFn: (answer: string) =>
      unwrap(answerQuestionAction(question.run_id, question.step_id, { answer })),
    onSuccess() {
      forget(keptAs);
      refreshInbox(client);
    },
  });
  const now = send.data ?? question;
  const open = now.status === 'pending';
  const notTheirs = decides ? question.ineligible && t('notYours') : t('needsApprover');
  const barred = gone && !send.isPending ? t('gone') : notTheirs;
  const foot = open ? (
    <>
      {send.error && !question.form && <ErrorState error={send.error} />}
      {question.form ? (
        <ServerForm
          form={question.form}
          error={send.error}
          keptAs={keptAs}
          barred={barred}
          busy={send.isPending}
          onAnswer={send.mutate}
        />
      ) : (
        <AnswerForm
          question={question}
          keptAs={keptAs}
          barred={barred}
          busy={send.isPending}
          onAnswer={send.mutate}
        />
      )}
      {barred && <p className="text-muted">{barred}</p>}
    </>
  ) : (
    <Closed question={now} justNow={send.isSuccess} />
  );
  return (
    <QueueCard
      step={question}
      heading={
        <h2 className="font-semibold wrap-anywhere">
          {question.from
            ? t('serverAsks', { ...question.from, agent: question.agent })
            : t('asks', { agent: question.agent })}
        </h2>
      }
      aside={open && !gone ? <TimeLeft until={question.expires_at} /> : <Time value={question.asked_at} />}
      foot={foot}
    >
      <blockquote className="border-line-strong flex flex-col gap-1 border-l-2 pl-3">
        <AgentText text={question.question} className="block text-base" />
        {question.goal && (
          <p>
            <span className="text-muted mr-1.5">{t('goal')}</span>
            <AgentText text={question.goal} foldAt={200} />
          </p>
        )}
      </blockquote>
    </QueueCard>
  );
}

function Closed({
  question: { status, answer, answered_by },
  justNow,
}: {
  question: Question;
  justNow: boolean;
}) {
  const t = useTranslations('oversight.questions');
  return (
    <div role={justNow ? 'status' : undefined} className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <StatusBadge status={status} />
      {answer === undefined ? (
        <span className="text-muted">{t('unanswered')}</span>
      ) : (
        <>
          <AgentText text={answer} className="min-w-0 font-medium" />
          <span className="text-muted wrap-anywhere">{answered_by}</span>
        </>
      )}
      {justNow && (
        <Link href="/inbox" className="link ml-auto">
          {t('toInbox')}
        </Link>
      )}
    </div>
  );
}
