import { CheckCheck, History, SearchX } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { StartRun } from '@/components/runs/start-run';
import { buttonStyle } from '@/components/ui/button-style';
import { EmptyState } from '@/components/ui/empty-state';
import type { InboxOverview } from '@/lib/views/review/types';
import { withSearch } from '@/lib/web/links';
import { type Filters, isNarrowed } from './filters';

export function InboxEmpty({ filters, overview }: { filters: Filters; overview: InboxOverview }) {
  const t = useTranslations('inbox.empty');
  const [kind, icon, tab] = isNarrowed(filters)
    ? (['narrowed', SearchX, filters.tab] as const)
    : filters.tab === 'decided'
      ? (['decided', History, 'all'] as const)
      : filters.tab === 'mine' && overview.all > overview.mine
        ? (['others', CheckCheck, 'all'] as const)
        : ([overview.needs.length > 0 ? 'needs' : 'clear', CheckCheck, 'decided'] as const);
  const action = (
    <div className="flex flex-wrap justify-center gap-2">
      <Link href={withSearch('/inbox', { tab })} className={buttonStyle()}>
        {t(`${kind}.action`)}
      </Link>
      {icon === CheckCheck && <StartRun />}
    </div>
  );
  return (
    <EmptyState icon={icon} title={t(`${kind}.title`)} action={action}>
      {t(`${kind}.text`, { count: overview.all - overview.mine })}
    </EmptyState>
  );
}
