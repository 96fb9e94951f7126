import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** `h1` when it is the whole page. */
  heading?: 'h1' | 'h2';
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  heading: Heading = 'h2',
  children,
  action,
}: EmptyStateProps) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-6 py-16 text-center">
      <span className="bg-canvas text-muted mb-4 grid size-10 place-items-center rounded-lg border">
        <Icon aria-hidden className="size-5" />
      </span>
      <Heading className="text-base font-semibold">{title}</Heading>
      <div className="text-muted mt-1 max-w-full">{children}</div>
      {action && <div className="mt-5">{action}</div>}
    </div>
  );
}
