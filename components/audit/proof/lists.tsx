'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { sealAction } from '@/app/(console)/(audit)/integrity/actions';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { DownloadLink } from '@/components/ui/download-link';
import { ErrorState } from '@/components/ui/error-state';
import { Time } from '@/components/ui/time';
import { useSend } from '@/components/ui/use-send';
import type { Seal } from '@/lib/proof/seal';
import type { SealKeyItem } from '@/lib/services/audit/seals';
import { unwrap } from '@/lib/web/client';

const ROW = 'flex flex-wrap items-center gap-x-4 gap-y-1 border-b py-1.5';
const fileOf = (text: string) => `data:application/octet-stream,${encodeURIComponent(text)}`;

export function SealList({ seals }: { seals: Seal[] }) {
  const [t, router] = [useTranslations('proof.seals'), useRouter()];
  const seal = useSend({ mutationFn: () => unwrap(sealAction()), onSuccess: () => router.refresh() });
  return (
    <>
      <Button className="self-start" busy={seal.isPending} onClick={() => seal.mutate()}>
        {t('now')}
      </Button>
      <p role="status" className="text-muted empty:hidden">
        {seal.data && t('holdsAll', { number: seal.data.number })}
      </p>
      {seal.error && <ErrorState error={seal.error} />}
      <ol>
        {seals.map((one) => (
          <li key={one.number} className={ROW}>
            <span className="w-24 font-medium">{t('seal', { number: one.number })}</span>
            <Time value={one.sealed_at} className="text-muted max-sm:mr-auto" />
            <code className="text-muted mr-auto text-xs max-sm:hidden" title={one.root}>
              {one.root.slice(0, 16)}
            </code>
            <DownloadLink
              href={fileOf(JSON.stringify(one))}
              name={`${one.tenant_id}-${one.number}.seal.json`}
            >
              {t('keep')}
            </DownloadLink>
          </li>
        ))}
      </ol>
    </>
  );
}

export function KeyList({ keys }: { keys: SealKeyItem[] }) {
  const t = useTranslations('proof.keys');
  return (
    <ol>
      {keys.toReversed().map(({ key_id, created_at, pem, number, endorsement }, index) => (
        <li key={key_id} className={ROW}>
          <code className="text-xs">{key_id}</code>
          <Time value={created_at} className="text-muted" />
          <span className="mr-auto flex gap-1">
            <Badge>{t(index === 0 ? 'inUse' : 'retired')}</Badge>
            {number > 1 && !endorsement && <Badge tone="danger">{t('unvouched')}</Badge>}
          </span>
          <DownloadLink href={fileOf(pem)} name={`${key_id}.pem`}>
            {t('download')}
          </DownloadLink>
        </li>
      ))}
    </ol>
  );
}
