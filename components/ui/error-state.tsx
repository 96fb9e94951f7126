'use client';

import { useTranslations } from 'next-intl';
import { isGateError } from '@/lib/core/errors';
import { AgentText } from './agent-text';
import { Button } from './button';
import { Notice } from './notice';

/** The code's sentence in the reader's language, over the server's own account, which may quote an agent. */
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
  const known = isGateError(error) ? error : undefined;
  const { disk_full, device } = known?.details ?? {};
  const ofDevice = device === 'added' || device === 'unanswered' ? t(`device.${device}`) : undefined;
  const sentence = disk_full ? t('diskFull') : (ofDevice ?? t(`errors.${known?.code ?? 'internal'}`));
  const retry = onRetry && (
    <Button size="sm" onClick={() => onRetry()}>
      {t('retry')}
    </Button>
  );
  return (
    <Notice tone="danger" role="alert" action={retry} className={className}>
      <p className="font-medium">{sentence}</p>
      {known?.message && known.code !== 'unavailable' && known.message !== sentence && (
        <AgentText text={known.message} />
      )}
    </Notice>
  );
}
