'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { useId, useState } from 'react';
import { saveCaseAction } from '@/app/(console)/suites/actions';
import { Part } from '@/components/config/page-head';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Rows, RowTitle } from '@/components/ui/rows';
import { useFormAction } from '@/components/ui/use-form-action';
import { LIMITS } from '@/lib/core/limits';
import { MEASURES, STANCES } from '@/lib/core/wire-suites';
import type { CaseDraft } from '@/lib/services/runs/suites/cases';
import { asName, checksOf, rulesOf } from '@/lib/views/runs/case-form';
import { summariseParams } from '@/lib/views/runs/rows';
import { suiteLink } from '@/lib/web/links';
import { RuleRows } from './rule-rows';

const NAME = {
  required: true,
  pattern: String.raw`[a-z0-9][a-z0-9_\-]*`,
  maxLength: LIMITS.nameChars,
  autoCapitalize: 'none',
  autoComplete: 'off',
};

function Calls({ draft: { calls, checks } }: { draft: CaseDraft }) {
  const t = useTranslations('suites.form');
  if (calls.length === 0) return <p className="text-muted">{t('noWrites')}</p>;
  const chosen = new Map(Object.entries(checks?.steps ?? {}));
  return (
    <Rows label={t('expected')}>
      {calls.map(({ step_id, tool, params, fate, stance }, at) => (
        <li key={at}>
          <RowTitle title={<AgentText text={tool} />}>
            <AgentText text={summariseParams(params)} mono className="block" />
            {t(`fates.${fate}`)}
          </RowTitle>
          <Select
            name={`step ${step_id}`}
            aria-label={t('stance', { tool })}
            defaultValue={chosen.get(step_id) ?? stance}
          >
            {STANCES.map((each) => (
              <option key={each} value={each}>
                {t(`stances.${each}`)}
              </option>
            ))}
          </Select>
        </li>
      ))}
    </Rows>
  );
}

export function CaseForm({ draft, saved }: { draft: CaseDraft; saved?: { suite: string; name: string } }) {
  const t = useTranslations('suites.form');
  const [router, listId] = [useRouter(), useId()];
  const { run_id, calls, checks = {} } = draft;
  const [rules, setRules] = useState(() => rulesOf(checks));
  const save = useFormAction(
    (form) => {
      const { suite, name } = saved ?? { suite: String(form.get('suite')), name: String(form.get('name')) };
      return saveCaseAction(suite, { name, run_id, checks: checksOf(form, rules, calls) });
    },
    ({ suite }) => router.push(suiteLink(suite)),
  );
  const decided = calls.find(({ fate }) => fate === 'rejected' || fate === 'edited');
  return (
    <form onSubmit={save.onSubmit} className="flex flex-col gap-5">
      {draft.obstacle && <Notice>{t('conversation')}</Notice>}
      {draft.is_open && <Notice>{t('open')}</Notice>}
      {draft.is_bad && !decided && <Notice tone="warn">{t('bad')}</Notice>}
      {!saved && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label={t('suite')} hint={t('suiteHint')}>
            <Input name="suite" list={listId} defaultValue={asName(draft.context)} {...NAME} />
          </Field>
          <Field label={t('name')} hint={t('nameHint')}>
            <Input name="name" defaultValue={asName(run_id)} {...NAME} />
          </Field>
          <datalist id={listId}>
            {draft.suites.map((suite) => (
              <option key={suite}>{suite}</option>
            ))}
          </datalist>
        </div>
      )}
      <Part title={t('expected')}>
        <Calls draft={draft} />
        <Checkbox
          name="allow_other_writes"
          label={t('allowOthers')}
          defaultChecked={checks.allow_other_writes}
        />
      </Part>
      <Part title={t('rules.title')}>
        <RuleRows rules={rules} tools={draft.tools} onChange={setRules} />
      </Part>
      <div className="grid gap-4 sm:grid-cols-3">
        {MEASURES.map((measure) => (
          <Field key={measure} label={t(`most.${measure}`)}>
            <Input
              name={measure}
              type="number"
              min={measure === 'cost' ? 0.0001 : 1}
              step={measure === 'cost' ? 'any' : 1}
              defaultValue={checks.max?.[measure]}
            />
          </Field>
        ))}
      </div>
      <Field label={t('ignore')} hint={t('ignoreHint')}>
        <Input name="ignore_params" spellCheck={false} defaultValue={checks.ignore_params?.join(', ')} />
      </Field>
      {save.error && <ErrorState error={save.error} />}
      <Button
        type="submit"
        variant="primary"
        className="md:self-start"
        busy={save.isPending || save.isSuccess}
      >
        {t('submit')}
      </Button>
    </form>
  );
}
