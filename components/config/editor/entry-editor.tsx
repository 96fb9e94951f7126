'use client';

import { useMessages, useTranslations } from 'next-intl';
import { useEffect, useId, useRef } from 'react';
import { YamlDiff } from '@/components/config/changes/entry-diff';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { own, wholeOf, type Form } from '@/lib/domain/form';
import type { EntryDraft } from '@/lib/views/config/form/draft';
import { FORMS, type FormKind } from '@/lib/views/config/form/forms';
import { keysOf, type Typed } from '@/lib/views/config/form/typed';
import { Control } from './control';
import { Keys } from './fields';
import { FindingLines } from './finding-lines';
import { FormContext } from './form-context';
import { useEditor, type Edited } from './use-editor';

function Sections({
  kind,
  draft,
  onChange,
}: {
  kind: FormKind;
  draft: Typed;
  onChange(draft: EntryDraft): void;
}) {
  const titles: Record<string, string | undefined> = useMessages().editor.sections;
  const form: Form = FORMS[kind];
  const whole = wholeOf(form);
  const other = Object.keys(keysOf(draft)).filter((key) => !own(whole.fields, key));
  const sections = {
    ...Object.fromEntries(Object.entries(form).map(([name, fields]) => [name, Object.keys(fields)])),
    other,
  };
  return Object.entries(sections)
    .filter(([, keys]) => keys.length > 0)
    .map(([name, keys]) => (
      <section
        key={name}
        aria-label={titles[name]}
        className="grid gap-x-6 gap-y-2 border-t pt-4 lg:grid-cols-[9rem_minmax(0,1fr)]"
      >
        <h2 className="font-semibold">{titles[name]}</h2>
        <Keys
          field={whole}
          typed={draft}
          path={[]}
          only={keys}
          onChange={(typed) => onChange({ keys: keysOf(typed) })}
        />
      </section>
    ));
}

export function EntryEditor({ mayConfigure, ...edited }: Edited & { mayConfigure: boolean }) {
  const t = useTranslations('editor');
  const common = useTranslations('common');
  const editor = useEditor(edited);
  const { draft, findings, review, dirty } = editor;
  const listId = useId();
  const form = useRef<HTMLFormElement>(null);

  useEffect(
    () => form.current?.querySelector<HTMLElement>('[aria-invalid=true], [data-problem]')?.focus(),
    [findings],
  );

  const whole = findings.filter(({ path }) => 'yaml' in draft || path.length === 0);
  return (
    <>
      <form
        ref={form}
        noValidate
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          editor.submit();
        }}
      >
        <div role="group" aria-label={t('view')} className="flex gap-1">
          {(['form', 'yaml'] as const).map((view) => (
            <Button
              key={view}
              size="sm"
              variant={editor.view === view ? 'secondary' : 'ghost'}
              aria-pressed={editor.view === view}
              onClick={() => editor.show(view)}
            >
              {t(`views.${view}`)}
            </Button>
          ))}
        </div>
        {Object.entries(edited.entry.suggestions).map(([what, names]) => (
          <datalist key={what} id={`${listId}-${what}`}>
            {names.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        ))}
        <FormContext value={{ listId, findings }}>
          <fieldset disabled={!mayConfigure} className="flex min-w-0 flex-col gap-5">
            {'yaml' in draft ? (
              <Control
                aria-label={t('views.yaml')}
                aria-invalid={whole.length > 0}
                field={{ type: 'yaml', long: true }}
                typed={draft}
                onChange={(typed) => editor.setDraft(typed as EntryDraft)}
              />
            ) : (
              <Sections kind={edited.kind} draft={draft} onChange={editor.setDraft} />
            )}
          </fieldset>
        </FormContext>
        <div className="bg-surface sticky bottom-0 flex max-h-[60dvh] flex-col gap-2 overflow-y-auto border-t py-3">
          {whole.length > 0 && (
            <Notice tone="danger" role="alert">
              <FindingLines findings={whole} />
            </Notice>
          )}
          {review.error && whole.length === 0 && !editor.overtaken && <ErrorState error={review.error} />}
          {editor.overtaken && (
            <>
              <Notice
                tone="warn"
                role="alert"
                action={
                  <Button size="sm" onClick={editor.merge}>
                    {t('merge')}
                  </Button>
                }
              >
                {t('overtaken')}
              </Notice>
              <YamlDiff before={editor.base.value} after={edited.entry.retired ? null : edited.entry.value} />
            </>
          )}
          {editor.clashes.length > 0 && (
            <Notice tone="warn">{t('clashes', { keys: editor.clashes.join(', ') })}</Notice>
          )}
          <div className="flex items-center justify-end gap-3">
            <span role="status" className="text-muted">
              {dirty
                ? t('unsaved')
                : editor.savedVersion !== undefined && t('saved', { version: editor.savedVersion })}
            </span>
            {dirty && <Button onClick={editor.discard}>{common('discard')}</Button>}
            <Button
              type="submit"
              variant="primary"
              busy={review.busy}
              disabledReason={mayConfigure ? undefined : t('adminsOnly')}
            >
              {t(edited.entry.retired ? 'restore' : 'review')}
            </Button>
          </div>
        </div>
      </form>
      {review.dialog}
    </>
  );
}
