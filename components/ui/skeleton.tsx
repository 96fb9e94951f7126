import clsx from 'clsx';
import { useTranslations } from 'next-intl';

export function Skeleton({ className }: { className?: string }) {
  return <div aria-hidden className={clsx('bg-sunken rounded motion-safe:animate-pulse', className)} />;
}

const WIDTHS = ['w-2/3', 'w-1/2', 'w-5/6', 'w-3/5'];

export function SkeletonRows({ rows = 6, className }: { rows?: number; className?: string }) {
  const t = useTranslations('common');
  return (
    <div role="status" aria-label={t('loading')} className={clsx('flex flex-col gap-4', className)}>
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} className={clsx('h-4', WIDTHS[row % WIDTHS.length])} />
      ))}
    </div>
  );
}

export function LoadingRows() {
  return <SkeletonRows rows={10} className="p-6" />;
}
