import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { type Tab, Tabs } from '@/components/ui/tabs';

interface PageHeadProps {
  title: string;
  /** The list that this page is one entry of. */
  parent?: { href: string; label: string };
  badges?: ReactNode;
  tabs?: Tab[];
  /** The page's actions. */
  children?: ReactNode;
}

export function PageHead({ title, parent, badges, tabs, children }: PageHeadProps) {
  return (
    <div
      className={clsx(
        'sectioned:flex sectioned:flex-wrap sectioned:flex-row-reverse gap-x-4 border-b px-4 md:px-6',
        !tabs && !children && 'sectioned:border-b-0',
      )}
    >
      <div
        className={clsx(
          'sectioned:min-h-0 flex min-h-14 flex-wrap items-center gap-2 py-3',
          children ? 'sectioned:py-1.5' : 'sectioned:py-0',
        )}
      >
        <div className="mr-auto flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
          {parent && (
            <>
              <Link href={parent.href} className="text-muted hover:text-ink rounded text-base">
                {parent.label}
              </Link>
              <span aria-hidden className="text-muted">
                /
              </span>
            </>
          )}
          <h1 className="sectioned:sr-only min-w-0 text-base font-semibold wrap-anywhere">{title}</h1>
          {badges}
        </div>
        {children}
      </div>
      {tabs && <Tabs label={title} tabs={tabs} className="sectioned:mr-auto sectioned:self-end" />}
    </div>
  );
}

export function PageBody({ wide, children }: { wide?: boolean; children: ReactNode }) {
  return (
    <div className={clsx('flex flex-col gap-5 px-4 py-5 md:px-6', wide ? 'max-w-7xl' : 'max-w-4xl')}>
      {children}
    </div>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2">
      <h2 className="font-semibold">{title}</h2>
      {children}
    </section>
  );
}
