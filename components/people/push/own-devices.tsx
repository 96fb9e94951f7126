import { getTranslations } from 'next-intl/server';
import { Part } from '@/components/config/page-head';
import { listOwnDevices } from '@/lib/services/people/devices';
import { load } from '@/lib/web/page';
import { PushSwitch } from './push-switch';

export async function OwnDevices() {
  const t = await getTranslations('push');
  return (
    <Part title={t('title')}>
      <p className="text-muted">{t('body')}</p>
      <PushSwitch {...await load(listOwnDevices)} />
    </Part>
  );
}
