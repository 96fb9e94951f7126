import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import type { ChangeEvent, ReactNode } from 'react';
import { AgentText } from '@/components/ui/agent-text';
import { Field } from '@/components/ui/field';
import { Input, Select, Textarea } from '@/components/ui/input';
import type { Json } from '@/lib/core/json';
import type { Field as FormField } from '@/lib/views/review/form';
import type { CardRow } from '@/lib/views/review/types';
import { spellUnseen } from '@/lib/core/visible-text';
import { useNumber, Value } from './value';

const ACTION = 'link min-h-6';

interface EditFieldProps {
  field: FormField;
  /** `null` when the parameter is left out. */
  text: string | null;
  /** What the agent sent. */
  original?: Json;
  row?: CardRow;
  /** Whether the row's `before` is the registration's suggestion. */
  suggests: boolean;
  error: ReactNode;
  onChange(text: string | null): void;
}

export function EditField({ field, text, original, row, suggests, error, onChange }: EditFieldProps) {
  const t = useTranslations('card.edit');
  const params = useTranslations('card.params');
  const number = useNumber();
  const { control, unit, description } = field;
  const touched = text !== field.initial;
  const suggestion = suggests && control === 'number' && row?.before !== text ? row?.before : undefined;
  const label = spellUnseen(`${field.label ?? field.name}${unit ? ` (${unit})` : ''}`);
  const hint = (
    <div className="flex flex-wrap items-center gap-x-3">
      {description && <AgentText text={description} foldAt={160} className="basis-full" />}
      {control === 'json' && <span>{t('holdsJson')}</span>}
      {row?.max !== undefined && <span>{params('max', { max: number(row.max) })}</span>}
      {touched && original !== undefined && control !== 'text' && control !== 'json' && (
        <span>{t.rich('asked', { value: () => <Value json={JSON.stringify(original)} /> })}</span>
      )}
      {suggestion !== undefined && (
        <button type="button" className={ACTION} onClick={() => onChange(suggestion)}>
          {t.rich('useSuggested', { value: () => <Value json={suggestion} /> })}
        </button>
      )}
      {touched && (
        <button type="button" className={ACTION} onClick={() => onChange(field.initial)}>
          {t('undo')}
        </button>
      )}
      {!field.required && text !== null && control !== 'choice' && (
        <button type="button" className={ACTION} onClick={() => onChange(null)}>
          {t('leaveOut')}
        </button>
      )}
    </div>
  );

  const shared = {
    value: text ?? '',
    spellCheck: false,
    autoCapitalize: 'off',
    className: clsx(
      touched && 'bg-warn-soft',
      (control === 'text' || control === 'json') && 'font-mono text-xs/5',
    ),
    onChange({ target: { value } }: ChangeEvent<{ value: string }>) {
      onChange(value === '' && (field.initial === null || control === 'choice') ? null : value);
    },
  };
  const placeholder = text === null ? t('notSet') : undefined;
  const rows = Math.min(
    14,
    Math.max(control === 'text' ? 4 : 1, (field.initial ?? '').split('\n', 14).length),
  );
  return (
    <div
      className={clsx('min-w-0 wrap-anywhere', (control === 'text' || control === 'json') && 'col-span-full')}
    >
      <Field label={label} hint={hint} error={error}>
        {control === 'choice' ? (
          <Select {...shared}>
            {(!field.required || text === null) && <option value="">{t('notSet')}</option>}
            {field.choices.map((choice) => (
              <option key={choice} value={choice}>
                {choice.replace(/^"(\D.*)"$/, '$1')}
              </option>
            ))}
          </Select>
        ) : control === 'text' || control === 'json' ? (
          <Textarea {...shared} rows={rows} placeholder={placeholder} />
        ) : (
          <Input
            {...shared}
            autoComplete="off"
            inputMode={control === 'number' && !text?.startsWith('-') ? 'decimal' : undefined}
            placeholder={placeholder}
          />
        )}
      </Field>
    </div>
  );
}
