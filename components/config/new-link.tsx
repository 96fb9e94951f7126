import { Plus } from 'lucide-react';
import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import { Button } from '@/components/ui/button';
import { buttonStyle } from '@/components/ui/button-style';
import { can } from '@/lib/domain/permissions';
import type { FormKind } from '@/lib/views/config/form/forms';
import { requirePerson } from '@/lib/web/page';

export async function NewLink({ kind }: { kind: FormKind }) {
  const t = await getTranslations('editor');
  if (!can(await requirePerson(), 'configure'))
    return <Button disabledReason={t('adminsOnly')}>{t(`new.${kind}`)}</Button>;
  return (
    <Link href={`/new/${kind}`} prefetch={false} className={buttonStyle()}>
      <Plus aria-hidden />
      {t(`new.${kind}`)}
    </Link>
  );
}
