import { useTranslations } from 'next-intl';
import { PageBody, PageHead } from '@/components/config/page-head';
import { AgentText } from '@/components/ui/agent-text';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { ServerWords } from '@/components/ui/server-words';
import { Time } from '@/components/ui/time';
import type { ChangeUnderReview } from '@/lib/services/config/changes/list-changes';
import type { ShownEdit } from '@/lib/services/config/changes/load-change';
import { AssessmentView } from './assessment-view';
import { ChangeActions, type Reader } from './change-actions';
import { ChangeStatus, useChangeTitle } from './change-status';

interface ChangePageProps {
  change: ChangeUnderReview;
  reader: Reader;
  tenant: string;
}

const givesAWayIn = ({ kind, after }: ShownEdit) =>
  kind === 'invitation' || (kind === 'member' && after?.password !== undefined);

function Standing({ change, reader, tenant }: ChangePageProps) {
  const t = useTranslations('changes');
  const { status, closed_by = '', closed_at, version = 0, obstacle } = change;
  if (status !== 'waiting') {
    const who = closed_by.includes('@') ? closed_by : t('history.operator');
    return (
      <Notice role="status" tone={status === 'applied' ? 'ok' : 'neutral'}>
        {t(status === 'applied' && change.of === 'people' ? 'people.applied' : `closed.${status}`, {
          who,
          version,
        })}{' '}
        {closed_at && <Time value={closed_at} className="text-muted" />}
      </Notice>
    );
  }
  if (obstacle) {
    return (
      <Notice tone="warn">
        <p className="font-medium">{t('obstacle')}</p>
        <ServerWords message={obstacle.message} />
      </Notice>
    );
  }
  if (change.waits_for === 'operator' || change.signing) {
    const command = `trisluice change confirm ${change.change_id} --tenant ${tenant}`;
    return (
      <Notice tone="warn">
        {t(change.signing ? 'passkey.body' : 'operator.body')}
        <span className="flex items-center gap-1">
          <code className="text-xs">{command}</code>
          <CopyButton value={command} what={t('operator.command')} />
        </span>
      </Notice>
    );
  }
  const mine = change.proposed_by === reader.email;
  return (
    <Notice>
      {t('notInForce')} {mine && t(change.sole_admin ? 'alone' : 'yours')}
    </Notice>
  );
}

export function ChangePage({ change, reader, tenant }: ChangePageProps) {
  const t = useTranslations('changes');
  return (
    <>
      <PageHead
        title={useChangeTitle(change)}
        parent={{ href: '/changes', label: t('title') }}
        badges={<ChangeStatus change={change} />}
      >
        <ChangeActions change={change} reader={reader} />
      </PageHead>
      <PageBody>
        <div className="flex flex-col gap-2">
          <p className="text-muted wrap-anywhere">
            {t('proposed', { who: change.proposed_by })} · <Time value={change.proposed_at} />
          </p>
          {change.reason && (
            <blockquote aria-label={t('reason')} className="border-line-strong border-l-2 pl-3">
              <AgentText text={change.reason} />
            </blockquote>
          )}
          <Standing change={change} reader={reader} tenant={tenant} />
        </div>
        {change.status === 'waiting' && change.diff.some(givesAWayIn) && <p>{t('people.caution')}</p>}
        <AssessmentView change={change} />
      </PageBody>
    </>
  );
}
