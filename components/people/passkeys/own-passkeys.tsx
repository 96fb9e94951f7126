import { getTranslations } from 'next-intl/server';
import { Part } from '@/components/config/page-head';
import { Rows } from '@/components/ui/rows';
import { LIMITS } from '@/lib/core/limits';
import { relyingParty } from '@/lib/domain/passkeys/relying-party';
import { listOwnPasskeys } from '@/lib/services/people/passkeys/list';
import { getGate } from '@/lib/web/gate';
import { load } from '@/lib/web/page';
import { AddPasskey } from './add-passkey';
import { PasskeyRow } from './passkey-row';

export async function OwnPasskeys() {
  const passkeys = await load(listOwnPasskeys);
  const t = await getTranslations('passkeys');
  return (
    <Part title={t('title')}>
      <p className="text-muted">{t('body')}</p>
      {passkeys.length > 0 && (
        <Rows label={t('title')}>
          {passkeys.map((item) => (
            <PasskeyRow key={item.id} item={item} own />
          ))}
        </Rows>
      )}
      <AddPasskey
        party={relyingParty(getGate().publicUrl)}
        isFull={passkeys.length >= LIMITS.passkeysPerPerson}
      />
    </Part>
  );
}
