import Link from 'next/link';
import type { ReactNode } from 'react';

/** A bordered list. Each child is an `li`, whose own children stand in one line and wrap on a phone. */
export function Rows({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul
      aria-label={label}
      className="divide-y rounded-lg border *:flex *:flex-wrap *:items-center *:gap-x-3 *:gap-y-2 *:px-4 *:py-3"
    >
      {children}
    </ul>
  );
}

/** What a row is about. It takes the room that the row's badges and buttons leave. */
export function RowTitle({
  title,
  href,
  children,
}: {
  title: ReactNode;
  href?: string;
  children?: ReactNode;
}) {
  return (
    <div className="min-w-0 flex-1 basis-64 wrap-anywhere max-sm:has-[~button~button]:basis-full">
      <p className="font-medium">
        {href ? (
          <Link href={href} prefetch={false} className="link">
            {title}
          </Link>
        ) : (
          title
        )}
      </p>
      {children && <div className="text-muted">{children}</div>}
    </div>
  );
}
