import { getTranslations } from 'next-intl/server';
import { endAbsenceAction } from '@/app/(console)/(people)/account/absence-actions';
import { Part } from '@/components/config/page-head';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Rows, RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import { can, type Person } from '@/lib/domain/permissions';
import { listAbsences, listColleagues } from '@/lib/services/people/absence';
import { load } from '@/lib/web/page';
import { AbsenceDialog } from './absence-dialog';

/** An approver's own time away, and that of their colleagues. */
export async function Absences({ person }: { person: Person }) {
  if (!can(person, 'decide')) return null;
  const [{ items }, colleagues] = await Promise.all([load(listAbsences), load(listColleagues)]);
  const t = await getTranslations('discussion.away');
  const approvers = colleagues.filter(({ approves }) => approves).map(({ email }) => email);
  const own = items.find(({ email }) => email === person.email);
  return (
    <Part title={t('title')}>
      <p className="text-muted">{t('body')}</p>
      {items.length > 0 && (
        <Rows label={t('title')}>
          {items.map(({ email, from, until, stand_in }) => (
            <li key={email}>
              <RowTitle title={email === person.email ? t('you') : email}>
                {t.rich('days', { from: () => <Time value={from} />, until: () => <Time value={until} /> })}
                {' · '}
                {t(!stand_in ? 'without' : stand_in === person.email ? 'withYou' : 'with', {
                  who: stand_in ?? '',
                })}
              </RowTitle>
              {email === person.email && (
                <>
                  <AbsenceDialog own={own} approvers={approvers} />
                  <ActionDialog
                    size="sm"
                    label={t('end')}
                    description={t('endHow')}
                    action={endAbsenceAction}
                  />
                </>
              )}
            </li>
          ))}
        </Rows>
      )}
      {!own && (
        <div>
          <AbsenceDialog approvers={approvers} />
        </div>
      )}
    </Part>
  );
}
