'use client';

import { TriangleAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export function PageError({ error }: { error: Error & { digest?: string } }) {
  const t = useTranslations();
  const retry = <Button onClick={() => location.reload()}>{t('common.retry')}</Button>;
  return (
    <EmptyState icon={TriangleAlert} heading="h1" title={t('shell.error.title')} action={retry}>
      <p>{t('shell.error.body')}</p>
      {error.digest && <p className="mt-2 text-xs">{t('shell.error.reference', { digest: error.digest })}</p>}
    </EmptyState>
  );
}
