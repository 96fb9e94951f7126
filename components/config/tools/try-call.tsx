'use client';

import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { tryCallAction } from '@/app/(console)/(config)/tools/actions';
import { RulingBadge } from '@/components/config/changes/ruling-badge';
import { Part } from '@/components/config/page-head';
import { Effects } from '@/components/review/card/effects';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Select, Textarea } from '@/components/ui/input';
import { IssueLines, ServerWords } from '@/components/ui/server-words';
import { Time } from '@/components/ui/time';
import { useFormAction } from '@/components/ui/use-form-action';
import { useKeptForm } from '@/components/ui/use-kept-form';
import type { Trial, TrialChoices } from '@/lib/services/config/try-call';

function TrialVerdict({ trial }: { trial: Trial }) {
  const [t, barrier] = [useTranslations('tools.try'), useTranslations('contexts.barred')];
  const codes = useTranslations('common.callCodes');
  return (
    <Part title={t('verdict')}>
      <div role="status" className="flex flex-col items-start gap-2 rounded-lg border p-4 wrap-anywhere">
        <RulingBadge ruling={trial} />
        {trial.decision === 'deny' && (
          <p>
            {codes(trial.code)}{' '}
            {trial.issues ? <IssueLines issues={trial.issues} /> : <ServerWords message={trial.reason} />}
          </p>
        )}
        {trial.barred && <p>{barrier(trial.barred)}</p>}
        {trial.decision === 'allow' && trial.would_require && (
          <p>{t('wouldRequire', { count: trial.would_require })}</p>
        )}
        {trial.exempt_until && (
          <p>
            {t('exempt')} <Time value={trial.exempt_until} />
          </p>
        )}
        {trial.grounds.length > 0 && (
          <ul className="list-disc pl-5">
            {trial.grounds.map(({ text, when }, at) => (
              <li key={at}>
                {text} {when && <code className="text-muted text-xs">{when}</code>}
              </li>
            ))}
          </ul>
        )}
        {trial.limits.map(({ index, used, amount, max }) => (
          <p key={index}>{t('limit', { used, amount, max })}</p>
        ))}
        {trial.side_effects.map((text, at) => (
          <AgentText key={at} text={text} className="text-muted" />
        ))}
        {trial.parsed && <Effects effects={trial.parsed.flatMap(({ effects }) => effects)} />}
        {trial.target_unread && <p className="text-muted">{t('targetUnread')}</p>}
      </div>
    </Part>
  );
}

export function TryCallForm({
  tool,
  choices: { contexts, params },
}: {
  tool: string;
  choices: TrialChoices;
}) {
  const t = useTranslations('tools.try');
  const [context, setContext] = useState(contexts[0]?.name);
  const keptForm = useKeptForm(`try ${tool}`);
  const trial = useFormAction(tryCallAction);
  return (
    <>
      <form ref={keptForm} onSubmit={trial.onSubmit} onChange={trial.reset} className="flex flex-col gap-4">
        <p className="text-muted">{t('intro')}</p>
        <input type="hidden" name="tool" value={tool} />
        <div className="grid gap-4 md:grid-cols-2">
          <Field label={t('context')}>
            <Select name="context" value={context} onChange={({ target }) => setContext(target.value)}>
              {contexts.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          <Field label={t('agent')}>
            <Select name="agent">
              <option value="">{t('anyAgent')}</option>
              {contexts
                .find(({ name }) => name === context)
                ?.agents.map((name) => (
                  <option key={name}>{name}</option>
                ))}
            </Select>
          </Field>
        </div>
        <Field label={t('params')}>
          <Textarea
            name="params"
            rows={7}
            spellCheck={false}
            className="font-mono text-xs"
            defaultValue={JSON.stringify(params, null, 2)}
          />
        </Field>
        <Button
          type="submit"
          variant="primary"
          className="md:self-start"
          busy={trial.isPending}
          disabledReason={context ? undefined : t('noContext')}
        >
          {t('submit')}
        </Button>
      </form>
      {trial.error && <ErrorState error={trial.error} />}
      {trial.data && <TrialVerdict trial={trial.data} />}
    </>
  );
}
