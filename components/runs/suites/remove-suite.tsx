'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { removeSuiteAction } from '@/app/(console)/suites/actions';
import { ActionDialog } from '@/components/ui/action-dialog';

export function RemoveSuite({ suite }: { suite: string }) {
  const t = useTranslations('suites.remove');
  const router = useRouter();
  async function remove() {
    const result = await removeSuiteAction(suite);
    if (result.ok) router.replace('/suites');
    return result;
  }
  return (
    <ActionDialog
      size="sm"
      variant="danger"
      label={t('suite')}
      description={t('suiteBody')}
      action={remove}
    />
  );
}
