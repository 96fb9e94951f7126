'use client';

import clsx from 'clsx';
import { Plus, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useContext } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { Path } from '@/lib/domain/config/problems';
import { own, type Field as FormField, type Group } from '@/lib/domain/form';
import {
  blank,
  fieldsOf,
  itemField,
  keysOf,
  textOf,
  UNKNOWN_KEY,
  type Typed,
} from '@/lib/views/config/form/typed';
import { Control } from './control';
import { FindingLines } from './finding-lines';
import { FormContext, useFindings, useWords, type FieldProps } from './form-context';

type Collection = Extract<FormField, { type: 'list' | 'map' }>;

const hasParts = ({ field, typed }: Pick<FieldProps, 'field' | 'typed'>) =>
  ['group', 'list', 'map'].includes(field.type) && !('yaml' in typed);

function useProblem(path: Path) {
  const findings = useFindings(path);
  return findings.length > 0 && <FindingLines findings={findings} />;
}

function Problem({ path }: { path: Path }) {
  const problem = useProblem(path);
  return (
    problem && (
      <p role="alert" tabIndex={-1} data-problem className="text-danger text-xs wrap-anywhere">
        {problem}
      </p>
    )
  );
}

/** Without `only`, every key of the group is shown, with any that the form does not know. */
export function Keys({ field, typed, path, onChange, only }: FieldProps<Group> & { only?: string[] }) {
  const keys = keysOf(typed);
  const fields = fieldsOf(field, textOf(keys.kind));
  function set(key: string, value: Typed) {
    const next = { ...keys, [key]: value };
    if (key !== 'kind' || !field.kinds) return onChange({ keys: next });
    const kept = fieldsOf(field, textOf(value));
    onChange({ keys: Object.fromEntries(Object.entries(next).filter(([name]) => own(kept, name))) });
  }
  return (
    <div className="grid min-w-0 flex-1 gap-x-4 gap-y-3 md:grid-cols-2">
      {(only ?? Object.keys({ ...fields, ...keys })).map((key) => {
        const child = own(fields, key) ?? UNKNOWN_KEY;
        return (
          <Labelled
            key={key}
            field={child}
            typed={own(keys, key) ?? blank(child)}
            path={[...path, key]}
            onChange={(value) => set(key, value)}
          />
        );
      })}
    </div>
  );
}

function Labelled(props: FieldProps) {
  const { field, typed, path, onChange } = props;
  const { label, hint } = useWords(path);
  const problem = useProblem(path);
  if (!hasParts(props)) {
    return (
      <div className={clsx('min-w-0', 'long' in field && field.long && 'md:col-span-2')}>
        <Field label={label} hint={hint} error={problem}>
          <Control {...{ field, typed, onChange }} />
        </Field>
      </div>
    );
  }
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5 md:col-span-2">
      <legend className="font-medium">{label}</legend>
      {hint && <p className="text-muted text-xs">{hint}</p>}
      <Problem path={path} />
      {field.type === 'group' ? (
        <div className="border-l-2 pt-1 pl-3">
          <Keys {...props} field={field} />
        </div>
      ) : (
        <Items {...props} field={field as Collection} label={label} />
      )}
    </fieldset>
  );
}

function Item({ label, ...props }: FieldProps & { label: string }) {
  const { field, typed, path, onChange } = props;
  const problem = useProblem(path);
  return (
    <div className="flex min-w-0 flex-1 basis-48 flex-col gap-1">
      {field.type === 'group' && hasParts(props) ? (
        <div role="group" aria-label={label} className="bg-canvas rounded-md border p-3">
          <Keys {...props} field={field} />
        </div>
      ) : (
        <Control {...{ field, typed, onChange }} aria-label={label} aria-invalid={Boolean(problem)} />
      )}
      <Problem path={path} />
    </div>
  );
}

/** A list, or a map, whose rows have names too. */
function Items({ field, typed, path, onChange, label }: FieldProps<Collection> & { label: string }) {
  const t = useTranslations('editor');
  const { listId } = useContext(FormContext);
  const isMap = field.type === 'map';
  const items = 'items' in typed ? typed.items : [];
  const rows = 'entries' in typed ? typed.entries : items.map((item): [string, Typed] => ['', item]);
  const set = (entries: typeof rows) =>
    onChange(isMap ? { entries } : { items: entries.map(([, item]) => item) });
  const add = (of: FormField, text: string) => (
    <Button
      size="sm"
      repeats
      aria-label={`${text}: ${label}`}
      onClick={() => set([...rows, ['', blank(of)]])}
    >
      <Plus aria-hidden />
      {text}
    </Button>
  );
  return (
    <>
      {rows.map(([name, item], at) => {
        const row = `${label} ${at + 1}`;
        return (
          <div key={at} className="flex items-start gap-2">
            <div className="flex min-w-0 flex-1 flex-wrap items-start gap-2">
              {isMap && (
                <Input
                  aria-label={t('nameOf', { row })}
                  placeholder={t('name')}
                  value={name}
                  className="w-44 font-mono text-xs"
                  list={field.suggest && `${listId}-${field.suggest}`}
                  onChange={({ target }) => set(rows.with(at, [target.value, item]))}
                />
              )}
              <Item
                label={row}
                field={itemField(field, item)}
                typed={item}
                path={[...path, isMap ? name : at]}
                onChange={(value) => set(rows.with(at, [name, value]))}
              />
            </div>
            <Button
              variant="ghost"
              size="icon"
              aria-label={t('remove', { row })}
              onClick={() => set(rows.toSpliced(at, 1))}
            >
              <X aria-hidden />
            </Button>
          </div>
        );
      })}
      <div className="flex flex-wrap gap-2">
        {add(field.item, t('add'))}
        {field.other && add(field.other, t(isMap ? 'addCredential' : 'addKind'))}
      </div>
    </>
  );
}
