import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';

interface FigureProps {
  label: string;
  /** With none, it says that there is no data. */
  value?: ReactNode;
  /** What stands beside the value, such as its count or its change. */
  aside?: ReactNode;
  definition: string;
  href?: string;
  alarming?: boolean;
}

/** A number with its definition. It belongs in a `dl`. */
export function Figure({ label, value, aside, definition, href, alarming }: FigureProps) {
  const t = useTranslations('common');
  return (
    <div className="min-w-0 rounded-lg border p-3">
      <dt className="font-medium">
        {href ? (
          <Link href={href} prefetch={false} className="link">
            {label}
          </Link>
        ) : (
          label
        )}
      </dt>
      <dd>
        <p
          className={clsx(
            'text-xl/8 tabular-nums',
            value === undefined ? 'text-muted' : 'font-semibold',
            alarming && 'text-danger',
          )}
        >
          {value ?? t('noData')}
        </p>
        {aside && <div className="mb-1">{aside}</div>}
        <p className="text-muted text-xs">{definition}</p>
      </dd>
    </div>
  );
}
