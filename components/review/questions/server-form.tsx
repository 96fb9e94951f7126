import { useTranslations } from 'next-intl';
import { type SubmitEvent, useEffect, useId } from 'react';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { IssueLines } from '@/components/ui/server-words';
import { useKeptForm } from '@/components/ui/use-kept-form';
import { type FieldIssue, isGateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { DECLINE } from '@/lib/core/vocabulary';
import { answerOf, fieldsOf, type FormField } from '@/lib/views/review/server-form';
import { Choice } from './choice';

interface ServerFormProps {
  form: JsonObject;
  /** What the unsent entries are kept under. */
  keptAs: string;
  barred?: string;
  busy: boolean;
  /** Why the last answer was refused. */
  error: unknown;
  onAnswer(answer: string): void;
}

const INPUT_TYPES: Record<string, string> = { email: 'email', uri: 'url', date: 'date' };

export function ServerForm({ form, keptAs, barred, busy, error, onAnswer }: ServerFormProps) {
  const t = useTranslations('oversight.questions');
  const keptForm = useKeptForm(keptAs);
  const fields = fieldsOf(form);
  const issues = (isGateError(error) && error.details.issues) || [];
  const faults = fields.map(({ name }) => issues.find(({ path }) => path[1] === name));
  const firstFault = faults.findIndex(Boolean);
  const id = useId();
  useEffect(() => {
    document.getElementById(id)?.querySelector<HTMLElement>(`[name=field${firstFault}]`)?.focus();
  }, [id, error, firstFault]);

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    if (!barred && !busy) onAnswer(answerOf(fields, (at) => data.getAll(`field${at}`).map(String)));
  }
  return (
    <form id={id} ref={keptForm} onSubmit={submit} className="flex flex-col gap-3">
      {fields.map((field, at) => (
        <Control key={at} field={field} name={`field${at}`} issue={faults[at]} />
      ))}
      {Boolean(error) && firstFault < 0 && <ErrorState error={error} />}
      <p className="text-muted">{t('goesToServer')}</p>
      <div className="flex gap-2 max-md:flex-col">
        <Button type="submit" variant="primary" disabledReason={barred} busy={busy}>
          {t(fields.length > 0 ? 'send' : 'agree')}
        </Button>
        <Button disabledReason={barred} onClick={() => busy || onAnswer(DECLINE)}>
          {t('decline')}
        </Button>
      </div>
    </form>
  );
}

function Control({ field, name, issue }: { field: FormField; name: string; issue?: FieldIssue }) {
  const t = useTranslations('oversight.questions');
  const fault = issue && <IssueLines issues={[issue]} nameOf={() => ''} />;
  const { control, required, initial, format = '' } = field;
  const label = (
    <>
      <AgentText text={field.label} />
      {!required && <span className="text-muted ml-1.5 font-normal">{t('optional')}</span>}
    </>
  );
  const hint = field.hint && <AgentText text={field.hint} />;
  const preset = [initial ?? []].flat().map(String);
  if (control === 'text' || control === 'number') {
    const type = control === 'number' ? 'number' : INPUT_TYPES[format];
    const example = format === 'date-time' ? '2030-01-31T18:00:00Z' : undefined;
    return (
      <Field label={label} hint={hint} error={fault}>
        <Input
          name={name}
          type={type}
          step="any"
          required={required}
          defaultValue={preset[0]}
          placeholder={example}
        />
      </Field>
    );
  }
  const yesNo = [true, false].map((value) => ({ value: String(value), label: t(value ? 'yes' : 'no') }));
  return (
    <fieldset className="flex min-w-0 flex-wrap gap-2">
      <legend className="mb-1 font-medium">{label}</legend>
      {(control === 'yes_no' ? yesNo : field.options).map(({ value, label: text }, at) => (
        <Choice
          key={at}
          text={text}
          type={control === 'many' ? 'checkbox' : 'radio'}
          name={name}
          value={value}
          required={required && control !== 'many'}
          defaultChecked={preset.includes(value)}
        />
      ))}
      {hint && <div className="text-muted w-full text-xs">{hint}</div>}
      {fault && (
        <div role="alert" className="text-danger w-full text-xs wrap-anywhere">
          {fault}
        </div>
      )}
    </fieldset>
  );
}
