'use client';

import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { useContext, type AriaAttributes } from 'react';
import { Input, Select, Textarea } from '@/components/ui/input';
import { useHydrated } from '@/components/ui/use-now';
import { textOf } from '@/lib/views/config/form/typed';
import { localTime } from '@/lib/web/local-time';
import { FormContext, type FieldProps } from './form-context';
import { useChoiceWords } from './use-choice-words';

const MONO = 'font-mono text-xs';

type ControlProps = Omit<FieldProps, 'path'> & AriaAttributes & { id?: string };

/** The one input of a value that has no parts. */
export function Control({ field, typed, onChange, ...named }: ControlProps) {
  const t = useTranslations('editor');
  const { listId } = useContext(FormContext);
  const choiceWords = useChoiceWords();
  const hydrated = useHydrated();
  const value = 'yaml' in typed ? typed.yaml : textOf(typed);
  const change = (text: string) => onChange('yaml' in typed ? { yaml: text } : { text });
  const shared = {
    ...named,
    value,
    spellCheck: false,
    onChange: ({ target }: { target: { value: string } }) => change(target.value),
  };
  const rows = Math.min(40, value.split('\n').length + 1);

  if ('yaml' in typed) {
    const { example, long } = field.type === 'yaml' ? field : { example: undefined, long: false };
    return (
      <Textarea
        {...shared}
        rows={long ? Math.max(3, rows) : rows - 1}
        placeholder={example}
        className={clsx(MONO, 'w-full')}
      />
    );
  }
  switch (field.type) {
    case 'choice': {
      const word = (option: string | boolean) =>
        typeof option === 'boolean' ? t(option ? 'yes' : 'no') : choiceWords(option, field.options);
      return (
        <Select {...shared} className="w-full">
          <option value="">
            {field.fallback === undefined ? t('notSet') : t('byDefault', { value: word(field.fallback) })}
          </option>
          {field.options.map((option) => (
            <option key={String(option)} value={String(option)}>
              {word(option)}
            </option>
          ))}
        </Select>
      );
    }
    case 'instant':
      return (
        <Input
          {...named}
          type="datetime-local"
          max="9999-12-31T23:59"
          className="w-full"
          value={hydrated ? localTime(value) : ''}
          onChange={({ target }) => change(target.value && new Date(target.value).toISOString())}
        />
      );
    case 'number':
      return (
        <Input {...shared} inputMode="decimal" placeholder={field.fallback?.toString()} className="w-full" />
      );
    case 'text': {
      const look = {
        placeholder: field.example ?? field.fallback,
        className: clsx('w-full', field.code && MONO),
      };
      // An input would drop a line break without a word.
      if (field.long || value.includes('\n')) return <Textarea {...shared} {...look} rows={rows} />;
      return (
        <Input
          {...shared}
          {...look}
          autoCapitalize="none"
          autoComplete="off"
          list={field.suggest && `${listId}-${field.suggest}`}
        />
      );
    }
    default:
      return null;
  }
}
