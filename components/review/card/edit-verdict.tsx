import clsx from 'clsx';
import { CircleCheck, Users } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Notice } from '@/components/ui/notice';
import { ServerWords } from '@/components/ui/server-words';
import { CautionList } from './cautions';
import { Sentences, useHeadline } from './effects';
import { Grounds } from './grounds';
import type { Preview } from './use-preview';

/** `voided` is how many votes the original has, which an edit does not inherit. */
export function EditVerdict({
  preview: { edited, cautions, refusal, checking },
  voided,
  toSign,
}: {
  preview: Preview;
  voided: number;
  toSign: boolean;
}) {
  const t = useTranslations('card.edit');
  const codes = useTranslations('common.callCodes');
  const headlineOf = useHeadline();
  const others = (edited?.approvers_required ?? 1) - 1;
  return (
    <div
      role="status"
      aria-busy={checking}
      className={clsx('max-h-[30dvh] overflow-y-auto empty:absolute', checking && 'grayscale')}
    >
      {refusal && (
        <Notice tone="danger">
          <p className="font-medium">
            {t('blocked')} {codes(refusal.code)}
          </p>
          {refusal.issues.length === 0 && <ServerWords message={refusal.reason} foldAt={200} />}
        </Notice>
      )}
      {cautions && <CautionList cautions={cautions} className="mb-1.5" />}
      {edited && (
        <Notice tone={others > 0 ? 'warn' : 'ok'} icon={others > 0 ? Users : CircleCheck}>
          <p>
            <span className="font-medium">
              {others > 0 ? t('needsOthers', { count: others }) : t(toSign ? 'runsOnceSigned' : 'runsAtOnce')}
            </span>{' '}
            {others > 0 && <Grounds card={edited} />} {voided > 0 && t('votesVoid')}
          </p>
          <Sentences sentences={headlineOf(edited.registration)} />
        </Notice>
      )}
      {checking && !edited && !refusal && <p className="text-muted">{t('checking')}</p>}
    </div>
  );
}
