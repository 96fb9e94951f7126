import { EyeOff, Gauge } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { ChangeCause } from '@/components/autonomy/change-cause';
import { Notice } from '@/components/ui/notice';
import type { Card, Progress } from '@/lib/domain/review/types';

/** What bears on the request without being part of it. */
export function CardNotices({ card, progress: { autonomy, status } }: { card: Card; progress: Progress }) {
  const t = useTranslations('oversight.card');
  const explained = `/audit/calls/${encodeURIComponent(card.run_id)}/${encodeURIComponent(card.step_id)}`;
  return (
    <div className="mb-4 flex flex-col gap-1.5 empty:hidden">
      {autonomy && (
        <Notice tone={autonomy.to === 'suspended' ? 'danger' : 'warn'} icon={Gauge}>
          <span className="font-medium">{t(autonomy.to === 'suspended' ? 'suspended' : 'lowered')}</span>{' '}
          <ChangeCause change={autonomy} />{' '}
          <Link href="/autonomy" prefetch={false} className="link whitespace-nowrap">
            {t('see')}
          </Link>
        </Notice>
      )}
      {card.masked && <Notice icon={EyeOff}>{t('masked')}</Notice>}
      {card.may_audit && status !== 'pending' && (
        <Link href={explained} prefetch={false} className="link self-start">
          {t('explain')}
        </Link>
      )}
    </div>
  );
}
