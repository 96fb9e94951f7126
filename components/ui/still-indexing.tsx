import { useTranslations } from 'next-intl';
import { Notice } from './notice';

export function StillIndexing() {
  const t = useTranslations('common');
  return (
    <Notice tone="warn" role="status" className="m-4 md:mx-6">
      {t('stillIndexing')}
    </Notice>
  );
}
