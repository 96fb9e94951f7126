'use client';

import { useLocale, useTranslations } from 'next-intl';
import { useState } from 'react';
import type { FieldIssue } from '@/lib/core/errors';
import type { Issue } from '@/lib/core/issues';
import { pathName } from '@/lib/core/values';
import { inLanguage } from '@/lib/web/server-words';
import { AgentText } from './agent-text';

interface ServerWordsProps extends Issue {
  /** Said where the reader's language has no words for it, unless the page has said enough. */
  otherwise?: string;
  foldAt?: number;
}

/** A refusal in the reader's language. What has no translation is one click away. It may quote an agent. */
export function ServerWords({ otherwise, foldAt, ...said }: ServerWordsProps) {
  const t = useTranslations('common');
  const [open, setOpen] = useState(false);
  const { text = otherwise, whole } = inLanguage(useLocale(), said);
  return (
    <>
      {text && <AgentText text={text} foldAt={foldAt} />}
      {!whole && (
        <>
          {' '}
          <button type="button" className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
            {t('serverWords')}
          </button>
          {open && (
            <span lang="en" className="block">
              <AgentText text={said.message} />
            </span>
          )}
        </>
      )}
    </>
  );
}

/** One line for each issue. `nameOf` gives what it is about, which is nothing under the field itself. */
export function IssueLines<Found extends FieldIssue>({
  issues,
  nameOf = ({ path }) => pathName(path),
}: {
  issues: Found[];
  nameOf?(issue: Found): string;
}) {
  const t = useTranslations('common');
  return issues.map((issue, at) => {
    const { message, kind, values } = issue;
    const name = nameOf(issue);
    return (
      <span key={at} className="block">
        {name && <AgentText text={t('about', { name })} />}
        <ServerWords {...{ message, kind, values }} otherwise={t('notValid')} />
      </span>
    );
  });
}
