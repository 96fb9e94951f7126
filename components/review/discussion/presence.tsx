import { useFormatter, useTranslations } from 'next-intl';
import { Time } from '@/components/ui/time';
import type { Progress } from '@/lib/views/review/types';
import { QUESTIONS_ANCHOR } from './discussion-sections';

/** Who is on an open request, and who will be. It stands above the buttons, where it moves none of them. */
export function Presence({ progress: { status, barred, discussion } }: { progress: Progress }) {
  const [t, format] = [useTranslations('discussion'), useFormatter()];
  if (status !== 'pending') return null;
  const { looking, reader, escalated, escalate, borrowed, all_away, questions } = discussion;
  // Someone who can decide now has no use for what comes next.
  const next = barred || all_away.length > 0 ? escalate[0] : undefined;
  const [question, stand_in_for] = [questions.at(-1), borrowed?.stand_in_for];
  const others = looking.filter(({ by }) => by !== reader);
  return (
    <div aria-live="polite" className="text-muted flex flex-col gap-0.5 wrap-anywhere empty:absolute">
      {others.map(({ by, at }) => (
        <p key={by} className="text-ink font-medium">
          {t.rich('looking.by', { by, since: () => <Time value={at} /> })}
        </p>
      ))}
      {stand_in_for && <p>{t('youStandIn', { who: stand_in_for })}</p>}
      {all_away.length > 0 && <p>{t('allAway', { who: format.list(all_away) })}</p>}
      {escalated.length > 0 && <p>{t('escalated', { groups: format.list(escalated) })}</p>}
      {next && (
        <p>{t.rich('escalates', { groups: format.list(next.groups), at: () => <Time value={next.at} /> })}</p>
      )}
      {question && (
        <button
          type="button"
          className="link self-start text-left"
          onClick={() => document.getElementById(QUESTIONS_ANCHOR)?.scrollIntoView({ block: 'center' })}
        >
          {t(question.replied_at ? 'questions.seeReply' : 'questions.seeOpen', { by: question.by })}
        </button>
      )}
    </div>
  );
}
