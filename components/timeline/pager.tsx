import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight, type LucideIcon } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { buttonStyle } from '@/components/ui/button-style';
import type { Stretch } from '@/lib/domain/timeline/types';
import { type Place, timelineLink, type View } from './address';

interface PagerProps {
  run: { run_id: string; seq: number };
  view: View;
  stretch: Stretch<{ seq: number }>;
}

export function Pager({ run, view, stretch: { items, skipped, total } }: PagerProps) {
  const t = useTranslations('timeline.pager');
  if (items.length === total) return null;
  const last = skipped + items.length;
  const link = (name: 'first' | 'earlier' | 'later' | 'last', Icon: LucideIcon, place: Place) => (
    <Link
      href={timelineLink(run.run_id, view, place)}
      prefetch={false}
      className={buttonStyle({ size: 'sm' })}
    >
      <Icon aria-hidden />
      <span className="max-sm:sr-only">{t(name)}</span>
    </Link>
  );
  const end = String(run.seq + 1);
  return (
    <div className="bg-canvas flex items-center gap-1.5 border-b px-4 py-2 md:px-6">
      <p className="text-muted mr-auto text-xs tabular-nums">
        {items.length > 0 ? t('range', { first: skipped + 1, last, total }) : t('pastTheEnd')}
      </p>
      {skipped > 0 && link('first', ChevronsLeft, {})}
      {skipped > 0 && link('earlier', ChevronLeft, { before: String(items[0]?.seq ?? end) })}
      {last < total && link('later', ChevronRight, { from: String((items.at(-1)?.seq ?? 0) + 1) })}
      {last < total && link('last', ChevronsRight, { before: end })}
    </div>
  );
}
