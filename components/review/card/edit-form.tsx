import { Braces, TextCursorInput } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input, Textarea } from '@/components/ui/input';
import { IssueLines, ServerWords } from '@/components/ui/server-words';
import type { FieldIssue } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { fieldOf, type Typo } from '@/lib/views/review/drafts';
import type { Card } from '@/lib/views/review/types';
import { pathName, valueAt } from '@/lib/core/values';
import { EditField } from './edit-field';
import { Section } from './section';
import type { Edit } from './use-edit';

export function EditForm({ card, edit, issues }: { card: Card; edit: Edit; issues: FieldIssue[] }) {
  const t = useTranslations('card.edit');
  const controls = useRef<HTMLDivElement>(null);
  useEffect(() => controls.current?.querySelector<HTMLElement>('input, textarea, select')?.focus(), []);

  const { fields = [], json } = edit;
  const explain = (typo?: Typo) =>
    typo && (
      <>
        {t(`typos.${typo.code}`)}{' '}
        {typo.code === 'not_json' && typo.detail && <ServerWords message={typo.detail} />}
      </>
    );
  const messages = (found: FieldIssue[], depth: number) =>
    found.length > 0 && <IssueLines issues={found} nameOf={({ path }) => pathName(path.slice(depth))} />;
  const unplaced = json === undefined ? issues.filter((issue) => !fieldOf(issue, fields)) : [];
  return (
    <Section title={t('title')}>
      <div ref={controls} className="grid gap-3 @xl:grid-cols-2">
        {json === undefined ? (
          fields.map((field) => (
            <EditField
              key={field.name}
              field={field}
              text={edit.drafts.has(field.name) ? (edit.drafts.get(field.name) ?? null) : field.initial}
              original={valueAt(edit.original, field.path)}
              row={card.rows.find(({ name }) => name === field.name)}
              suggests={card.baseline?.source === 'suggested'}
              error={
                explain(edit.typos?.get(field.name)) ??
                messages(
                  issues.filter((issue) => fieldOf(issue, fields) === field),
                  field.path.length,
                )
              }
              onChange={(text) => edit.setDraft(field.name, text)}
            />
          ))
        ) : (
          <div className="col-span-full">
            <Field label={t('jsonLabel')} error={explain(edit.jsonTypo) ?? messages(issues, 0)}>
              <Textarea
                rows={14}
                spellCheck={false}
                className="font-mono text-xs/5"
                value={json}
                onChange={(event) => edit.setJson(event.target.value)}
              />
            </Field>
          </div>
        )}
        {unplaced.length > 0 && (
          <p role="alert" className="text-danger col-span-full text-xs wrap-anywhere">
            {messages(unplaced, 0)}
          </p>
        )}
        <div className="col-span-full">
          {' '}
          <Field label={t('reason')} hint={t('reasonHint')}>
            <Input
              maxLength={LIMITS.textChars}
              value={edit.reason}
              onChange={(event) => edit.setReason(event.target.value)}
            />
          </Field>
        </div>
      </div>
      {edit.fields && (
        <Button
          size="sm"
          className="mt-1 self-start"
          disabledReason={edit.params ? undefined : t('cannot.typo')}
          onClick={edit.switchView}
        >
          {json === undefined ? <Braces aria-hidden /> : <TextCursorInput aria-hidden />}
          {t(json === undefined ? 'asJson' : 'asForm')}
        </Button>
      )}
    </Section>
  );
}
