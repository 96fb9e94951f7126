import { getTranslations } from 'next-intl/server';
import { KeyList, SealList } from '@/components/audit/proof/lists';
import { VerifyPanel } from '@/components/audit/proof/verify-panel';
import { PageBody, PageHead, Part } from '@/components/config/page-head';
import { Notice } from '@/components/ui/notice';
import { WithTimes } from '@/components/ui/time';
import { getUncopiedSeals, listSealKeys, listSeals } from '@/lib/services/audit/seals';
import { load } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('proof'))('title') };
}

export default async function IntegrityPage() {
  const t = await getTranslations('proof');
  const { seals, keys, copied, uncopied } = await load(async (gate, person) => ({
    seals: (await listSeals(gate, person, { limit: 10 })).items,
    keys: (await listSealKeys(gate, person)).items,
    copied: Boolean(gate.proofSettings.sealFolder ?? gate.proofSettings.sealWebhook),
    uncopied: await getUncopiedSeals(gate, person),
  }));
  return (
    <>
      <PageHead title={t('title')} />
      <PageBody>
        <Part title={t('verify.title')}>
          <VerifyPanel />
        </Part>
        <Part title={t('seals.title')}>
          <p className="text-muted">
            {t('seals.lead')} {t(copied ? 'seals.copied' : 'seals.notCopied')}
          </p>
          {uncopied && (
            <Notice tone="warn">
              {t('seals.uncopied', { count: uncopied.count })} <WithTimes text={uncopied.problem} />
            </Notice>
          )}
          <SealList seals={seals} />
        </Part>
        <Part title={t('keys.title')}>
          <p className="text-muted">{t('keys.lead')}</p>
          <KeyList keys={keys} />
        </Part>
      </PageBody>
    </>
  );
}
