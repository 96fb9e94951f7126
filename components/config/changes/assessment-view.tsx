import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Forecasts } from '@/components/audit/retention/forecasts';
import { Part } from '@/components/config/page-head';
import { Notice } from '@/components/ui/notice';
import { ServerWords } from '@/components/ui/server-words';
import type { Widening } from '@/lib/domain/config/change/widenings';
import type { Forecast } from '@/lib/runtime/erasure/forecast';
import type { Assessment, BacktestReport } from '@/lib/services/config/changes/assess';
import type { ShownEdit } from '@/lib/services/config/changes/load-change';
import { BacktestView, RejectedAlarm } from './backtest-view';
import { EntryDiff } from './entry-diff';

const WORDED = ['gains', 'risk_level', 'approval_policy', 'exemptions', 'record_mode_until'] as const;
const LIST = 'list-disc pl-5 wrap-anywhere';
const TAGS = {
  b: (text: ReactNode) => <b className="font-medium">{text}</b>,
  code: (text: ReactNode) => <code className="text-xs">{text}</code>,
};

const JUDGE_NO_CALL = ['retention', 'channel', 'alert_rule'];
const NEW_TOOLS_SHOWN = 20;
const isNewTool = ({ kind, before }: ShownEdit) => kind === 'tool' && !before;

export const whyReviewed = (widenings: Widening[]) =>
  widenings.length > 0 && widenings.every(({ kind }) => kind === 'retention') ? 'retention' : 'access';

function Widenings({ widenings, programs }: { widenings: Widening[]; programs: string[] }) {
  const t = useTranslations('changes.widens');
  if (widenings.length + programs.length === 0) return null;
  return (
    <Part title={t('title', { why: whyReviewed(widenings) })}>
      <ul className={LIST}>
        {programs.map((name, at) => (
          <li key={at}>{t.rich('program', { ...TAGS, name })}</li>
        ))}
        {widenings.map(({ kind, name, key, tool = '' }, at) => (
          <li key={at}>
            {t.rich(WORDED.find((worded) => worded === key) ?? kind, { ...TAGS, name, key, tool })}
          </li>
        ))}
      </ul>
    </Part>
  );
}

type Assessed = Partial<Omit<Assessment, 'diff'>> & {
  diff: ShownEdit[];
  backtest?: BacktestReport;
  removes?: Forecast[];
};

/** What a change comes to, the gravest first. Its author and whoever confirms it read the same. */
export function AssessmentView({ change }: { change: Assessed }) {
  const t = useTranslations('changes');
  const retention = useTranslations('retention.forecast');
  const {
    diff,
    backtest,
    removes = [],
    widenings = [],
    programs = [],
    warnings = [],
    lacking_hosts = [],
  } = change;
  const folds = diff.filter(isNewTool).length > NEW_TOOLS_SHOWN;
  return (
    <>
      <RejectedAlarm report={backtest} />
      {lacking_hosts.length > 0 && (
        <Notice tone="warn">
          {lacking_hosts.map(({ context, host, local }) => (
            <p key={`${context} ${host}`}>
              {t.rich('lacksHost', { ...TAGS, context, host, local: String(local) })}
            </p>
          ))}
        </Notice>
      )}
      <Widenings widenings={widenings} programs={programs} />
      {removes.length > 0 && (
        <Part title={retention('title')}>
          <Forecasts forecasts={removes} />
        </Part>
      )}
      {backtest && diff.some(({ kind }) => !JUDGE_NO_CALL.includes(kind)) && (
        <BacktestView report={backtest} />
      )}
      <Part title={t('diff.title')}>
        {diff.map((edit) => (
          <EntryDiff key={`${edit.kind} ${edit.name}`} edit={edit} folded={folds && isNewTool(edit)} />
        ))}
      </Part>
      {warnings.length > 0 && (
        <Part title={t('warnings')}>
          <ul className={LIST}>
            {warnings.map((warning, at) => (
              <li key={at}>
                <ServerWords message={warning} otherwise={t('otherWarning')} />
              </li>
            ))}
          </ul>
        </Part>
      )}
    </>
  );
}
