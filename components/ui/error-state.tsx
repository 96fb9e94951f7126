'use client';

import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { type FieldIssue, isGateError } from '@/lib/core/errors';
import { pathName } from '@/lib/core/values';
import { Button } from './button';
import { Notice } from './notice';
import { IssueLines, ServerWords } from './server-words';

/** The label of the control that is named as the input's field is, or the legend of a group of them. */
function labelIn(form: Element | null | undefined, path: FieldIssue['path']): string | undefined {
  const controls = [...(form?.querySelectorAll<HTMLInputElement>('[name]') ?? [])];
  const named = path.toReversed().map((part) => controls.filter(({ name }) => name === part));
  const [control, another] = named.find((found) => found.length > 0) ?? [];
  const label = another ? control?.closest('fieldset')?.querySelector('legend') : control?.labels?.[0];
  return label?.textContent;
}

/** The code's sentence, over each field's issue or the server's own account, all in the reader's language. */
export function ErrorState({
  error,
  onRetry,
  className,
}: {
  error: unknown;
  onRetry?(): void;
  className?: string;
}) {
  const t = useTranslations('common');
  const [heading, setHeading] = useState<HTMLElement | null>(null);
  const known = isGateError(error) ? error : undefined;
  const { disk_full, device, issues = [] } = known?.details ?? {};
  const ofDevice = device === 'added' || device === 'unanswered' ? t(`device.${device}`) : undefined;
  const sentence = disk_full ? t('diskFull') : (ofDevice ?? t(`errors.${known?.code ?? 'internal'}`));
  const saysMore = known?.message && known.code !== 'unavailable' && known.message !== sentence;
  // Some pages show the refusal just after its form.
  const form = heading?.closest('form') ?? heading?.closest('[role=alert]')?.previousElementSibling;
  const retry = onRetry && (
    <Button size="sm" onClick={() => onRetry()}>
      {t('retry')}
    </Button>
  );
  return (
    <Notice tone="danger" role="alert" action={retry} className={className}>
      <p ref={setHeading} className="font-medium">
        {sentence}
      </p>
      {issues.length > 0 ? (
        <IssueLines issues={issues} nameOf={({ path }) => labelIn(form, path) ?? pathName(path)} />
      ) : (
        saysMore && <ServerWords message={known.message} />
      )}
    </Notice>
  );
}
