import { useTranslations } from 'next-intl';
import { stringify } from 'yaml';
import { useActor } from '@/components/audit/actor';
import { Effects } from '@/components/review/card/effects';
import { FlagSentence } from '@/components/review/card/flags';
import { Part } from '@/components/runs/timeline/part';
import { Grounds, Limits } from '@/components/runs/timeline/verdict';
import type { Explanation } from '@/lib/services/audit/explain-call';
import { Chapter, Moment, Whole } from './pieces';

const isSet = ([, value]: [string, unknown]) =>
  (value !== undefined && typeof value !== 'object') || Object.keys(value ?? {}).length > 0;

const inOneLine = (value: unknown) => stringify(value, { collectionStyle: 'flow', lineWidth: 0 }).trim();

/** YAML with a line for each key and each rule, which suits paper. */
function linesOf([key, value]: [string, unknown]): string[] {
  if (key !== 'rules' && key !== 'limits') return [`${key}: ${inOneLine(value)}`];
  return [`${key}:`, ...(value as unknown[]).map((each) => `  - ${inOneLine(each)}`)];
}

export function Policy({ call: { policy, configuration, flags, grant } }: { call: Explanation }) {
  const [t, code] = [useTranslations('audit.why'), useTranslations('common.callCodes')];
  const actorName = useActor();
  const rules = Object.entries({ ...policy.registration, ...policy.context })
    .filter(isSet)
    .flatMap(linesOf);
  return (
    <Chapter title={t('policy')}>
      <Part label={t('verdict')}>
        <ul className="flex flex-col gap-1">
          <li className="font-medium">
            {t(`decision.${policy.decision}`)} {policy.code && code(policy.code)}
          </li>
          {policy.reason && (
            <li>
              <Whole text={policy.reason} />
            </li>
          )}
          <Grounds grounds={policy.grounds} />
          {grant && <li>{t('grant', { by: grant.by, id: grant.grant_id })}</li>}
          <Limits limits={policy.limits} />
          {policy.record_mode && <li>{t('recordMode', { count: policy.record_mode.would_require })}</li>}
          {policy.exemption && (
            <li>
              {t('exemption')} <Moment at={policy.exemption.until} /> {policy.exemption.reason}
            </li>
          )}
        </ul>
      </Part>
      {flags.length > 0 && (
        <Part label={t('flags')}>
          {flags.map((flag, at) => (
            <p key={at}>
              <FlagSentence flag={flag} />
            </p>
          ))}
        </Part>
      )}
      {policy.effects && (
        <Part label={t('effects')}>
          <Effects effects={policy.effects} whole />
        </Part>
      )}
      <Part label={t('rulesThen')}>
        <p className="text-muted">
          {t('version', { version: policy.config_version })}
          {configuration && (
            <>
              {' '}
              · {actorName(configuration.by)} · <Moment at={configuration.at} />
            </>
          )}
        </p>
        <pre className="bg-sunken mt-1 rounded-md px-3 py-1.5 text-xs whitespace-pre-wrap">
          {rules.join('\n')}
        </pre>
      </Part>
    </Chapter>
  );
}
