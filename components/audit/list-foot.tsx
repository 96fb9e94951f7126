import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonStyle } from '@/components/ui/button-style';
import { type Search, withSearch } from '@/lib/web/links';

interface ListFootProps {
  path: string;
  filter?: Search;
  cursor?: string;
  next: string | null;
  children?: ReactNode;
}

export function ListFoot({ path, filter, cursor, next, children }: ListFootProps) {
  const t = useTranslations('audit.pages');
  const link = (to: string | undefined, label: string) => (
    <Link
      href={withSearch(path, { ...filter, cursor: to })}
      prefetch={false}
      className={buttonStyle({ size: 'sm' })}
    >
      {label}
    </Link>
  );
  return (
    <div className="flex flex-wrap items-center gap-2 px-4 py-3 md:px-6">
      <p className="text-muted mr-auto text-xs">{children}</p>
      {cursor && link(undefined, t('first'))}
      {next && link(next, t('next'))}
    </div>
  );
}
