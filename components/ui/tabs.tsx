import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';

export interface Tab {
  href: string;
  label: ReactNode;
  current: boolean;
  count?: number;
}

/** Tabs are links, so that the choice is in the address. They sit on their parent's bottom border. */
export function Tabs({ label, tabs, className }: { label: string; tabs: Tab[]; className?: string }) {
  return (
    <nav aria-label={label} className={clsx('-mb-px flex gap-4 overflow-x-auto', className)}>
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.current ? 'page' : undefined}
          className={clsx(
            'flex h-10 shrink-0 items-center gap-1.5 border-b-2 px-0.5 font-medium -outline-offset-2',
            tab.current ? 'border-ink' : 'text-muted hover:text-ink border-transparent',
          )}
        >
          {tab.label}
          {tab.count !== undefined && <span className="text-muted text-xs tabular-nums">{tab.count}</span>}
        </Link>
      ))}
    </nav>
  );
}
