'use client';

import { useTranslations } from 'next-intl';
import { testContractAction } from '@/app/(console)/(config)/tools/actions';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input, Select, Textarea } from '@/components/ui/input';
import { JsonView } from '@/components/ui/json-view';
import { Notice } from '@/components/ui/notice';
import { Rows, RowTitle } from '@/components/ui/rows';
import { useFormAction } from '@/components/ui/use-form-action';
import { useKeptForm } from '@/components/ui/use-kept-form';
import type { ContractReport } from '@/lib/domain/config/servers/contract';
import type { TrialChoices } from '@/lib/services/config/try-call';
import { runLink } from '@/lib/web/links';

const TONES = { passed: 'ok', failed: 'danger', inconclusive: 'warn' } as const;

function Report({ report: { verdict, samples, run_id } }: { report: ContractReport }) {
  const t = useTranslations('tools.contract');
  return (
    <>
      <Notice tone={TONES[verdict]} role="status">
        {t(`verdicts.${verdict}`)}
      </Notice>
      <Rows label={t('samples')}>
        {samples.map(({ params, finding, step_id, reason }, at) => (
          <li key={at}>
            <RowTitle title={t(`findings.${finding}`)} href={runLink(run_id, step_id)}>
              {reason && <AgentText text={reason} />}
              <JsonView value={params} />
            </RowTitle>
          </li>
        ))}
      </Rows>
    </>
  );
}

interface ContractFormProps {
  tool: string;
  isRead: boolean;
  choices: TrialChoices;
  mayConfigure: boolean;
}

export function ContractForm({ tool, isRead, choices, mayConfigure }: ContractFormProps) {
  const t = useTranslations('tools');
  const keptForm = useKeptForm(`contract ${tool}`);
  const test = useFormAction(testContractAction);
  const hindrance = choices.contexts.length === 0 ? t('try.noContext') : undefined;
  return (
    <>
      <form ref={keptForm} onSubmit={test.onSubmit} className="flex flex-col gap-4">
        <Notice tone="warn">{t('contract.intro')}</Notice>
        <input type="hidden" name="tool" value={tool} />
        <Field label={t('try.context')}>
          <Select name="context" required>
            {choices.contexts.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <Field label={t('contract.samples')} hint={t('contract.samplesHint')}>
          <Textarea
            name="samples"
            rows={7}
            spellCheck={false}
            className="font-mono text-xs"
            defaultValue={JSON.stringify([choices.params], null, 2)}
          />
        </Field>
        {isRead && (
          <div className="grid gap-4 md:grid-cols-2">
            <Field label={t('contract.witness')} hint={t('contract.witnessHint')}>
              <Select name="witness">
                {choices.reads.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            </Field>
            <Field label={t('contract.witnessParams')}>
              <Input name="witness_params" defaultValue="{}" className="font-mono text-xs" />
            </Field>
          </div>
        )}
        <Button
          type="submit"
          variant="primary"
          className="md:self-start"
          busy={test.isPending}
          disabledReason={mayConfigure ? hindrance : t('contract.adminsOnly')}
        >
          {t('contract.submit')}
        </Button>
      </form>
      {test.error && <ErrorState error={test.error} />}
      {test.data && <Report report={test.data} />}
    </>
  );
}
