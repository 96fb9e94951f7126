import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { Duration, Elapsed } from '@/components/ui/duration';
import type { StepRow, Wait } from '@/lib/domain/timeline/types';
import { approvalLink, runLink } from '@/lib/web/links';

function WaitNotes({ wait: { since, ms, people, approval } }: { wait: Wait }) {
  const t = useTranslations('timeline.notes');
  const lasts = ms === undefined;
  return (
    <>
      {people.map(({ kind, email }) => (
        <span key={`${kind} ${email}`} className="text-ink">
          {t(kind, { email })}
        </span>
      ))}
      {lasts && approval && <span>{t('votes', { given: approval.given, required: approval.required })}</span>}
      <span>
        {t.rich(lasts ? 'waiting' : 'waited', {
          length: () => (lasts ? <Elapsed from={since} /> : <Duration ms={ms} />),
        })}
      </span>
      {approval && (
        <Link href={approvalLink(approval.approval_id)} prefetch={false} className="link">
          {t('request')}
        </Link>
      )}
    </>
  );
}

/** The line under a row: who decided and how long it took, why it stopped, and the steps that it is tied to. */
export function StepNotes({ runId, row: { wait, code, links } }: { runId: string; row: StepRow }) {
  const t = useTranslations();
  const cause = code === 'rejected_by_approver' ? undefined : code;
  if (!wait && !cause && links.length === 0) return null;
  return (
    <p className="text-muted -mt-1 flex flex-wrap gap-x-3 pr-4 pb-1.5 pl-9.5 text-xs/6 wrap-anywhere md:pl-11.5 lg:pl-55.5">
      {cause && <span>{t(`common.callCodes.${cause}`)}</span>}
      {wait && <WaitNotes wait={wait} />}
      {links.map(({ relation, step_id }) => (
        <Link key={relation} href={runLink(runId, step_id)} prefetch={false} scroll={false} className="link">
          {t(`timeline.notes.${relation}`)}
        </Link>
      ))}
    </p>
  );
}
